-- Arguments: a file with one body on each line. With none, it sends GET.
local requests = {}
local sent = 0

function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, nil, body)
  end
  if #requests > 1 then
    request = function()
      sent = sent % #requests + 1
      return requests[sent]
    end
  elseif #requests == 1 then
    wrk.method, wrk.body = "POST", io.lines(arguments[1])()
  end
end

function done(summary, latency)
  local failed = 0
  for _, count in pairs(summary.errors) do failed = failed + count end
  print(string.format("figures %f %f %d", summary.requests * 1e6 / summary.duration, latency:percentile(99) / 1e3, failed))
end
