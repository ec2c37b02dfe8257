package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Fleet;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Program;
import dev.rekindle.testkit.Unchecked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Deals faults from a shuffled deck, so that each kind comes up once before any comes up again. */
final class Faults {
    private static final List<String> TOPICS = List.of("changes", "tickets", "invalidations", "catalog", "queries");

    private final Fleet fleet;
    private final Judge judge;
    private final Random random;
    private final List<Supplier<Fault>> kinds;
    private final List<Supplier<Fault>> deck = new ArrayList<>();
    private List<ProducerRecord<byte[], byte[]>> earlierEvents = List.of();

    /**
     * Something that goes wrong.
     *
     * @param target two faults that overlap have different ones
     * @param play strikes, lets that last for the given time, and returns once it has been undone
     */
    record Fault(String name, Object target, Consumer<Duration> play) {}

    Faults(Fleet fleet, Judge judge, long seed) {
        this.fleet = fleet;
        this.judge = judge;
        this.random = new Random(seed);
        List<Supplier<Fault>> all = new ArrayList<>();
        for (Fleet.Role role : Fleet.Role.values()) {
            all.add(() -> kill(victim(role)));
            all.add(() -> pause(victim(role)));
        }
        all.add(() -> split(victim(Fleet.Role.CACHE), EnumSet.of(Fleet.Remote.PEERS)));
        all.add(() -> split(victim(Fleet.Role.CACHE), someRemotes()));
        all.add(() ->
                split(victim(random.nextInt(3) == 0 ? Fleet.Role.LOADER : Fleet.Role.INVALIDATION), someRemotes()));
        Program broker = fleet.broker().program();
        all.add(() -> outage("kill the broker", broker, broker::kill, broker::start));
        all.add(() -> outage("pause the broker", broker, broker::pause, broker::resume));
        all.add(() -> new Fault("duplicate events", broker, time -> duplicateEvents()));
        all.add(() -> restartSource(random.nextBoolean()));
        all.add(() -> outage("pause the source", judge, fleet.source()::pause, fleet.source()::resume));
        all.add(() -> new Fault("fail the source over", judge, time -> failOver()));
        Postgres repository = fleet.repository();
        all.add(() -> outage("crash the repository", repository, repository::crash, repository::startAgain));
        all.add(this::skew);
        kinds = List.copyOf(all);
    }

    int kinds() {
        return kinds.size();
    }

    /** For a fleet that is whole. */
    List<Fault> deal(int count) {
        Map<Object, Fault> hand = new LinkedHashMap<>();
        for (int next = 0; hand.size() < count; ) {
            if (next == deck.size()) {
                deck.addAll(kinds);
                Collections.shuffle(deck.subList(next, deck.size()), random);
            }
            Fault fault = deck.get(next).get();
            if (hand.putIfAbsent(fault.target(), fault) == null) {
                deck.remove(next);
            } else {
                next++;
            }
        }
        return List.copyOf(hand.values());
    }

    /** An invalidator that only stands by is of less interest. */
    private Fleet.Member victim(Fleet.Role role) {
        List<Fleet.Member> members = fleet.members(role);
        return role == Fleet.Role.INVALIDATION && random.nextBoolean()
                ? fleet.capturing()
                : members.get(random.nextInt(members.size()));
    }

    private Set<Fleet.Remote> someRemotes() {
        Set<Fleet.Remote> remotes = EnumSet.allOf(Fleet.Remote.class);
        int chosen = 1 + random.nextInt((1 << remotes.size()) - 1);
        List<Fleet.Remote> all = List.copyOf(remotes);
        remotes.removeIf(remote -> (chosen >> all.indexOf(remote)) % 2 == 0);
        return remotes;
    }

    /** It counts as back once its port is open, which is before it says that it is ready. */
    private Fault kill(Fleet.Member member) {
        return new Fault("kill " + name(member), member, time -> {
            member.program().kill();
            Unchecked.sleep(time.dividedBy(4));
            member.program().launch();
            Patience.until(
                    name(member) + " listens",
                    () -> Ports.isListening(member.endpoint().port()));
        });
    }

    private Fault pause(Fleet.Member member) {
        return outage("pause " + name(member), member, member.program()::pause, member.program()::resume);
    }

    private Fault split(Fleet.Member member, Set<Fleet.Remote> remotes) {
        return new Fault("cut " + name(member) + " off from " + remotes, member, time -> {
            Runnable repair = fleet.cutOff(member, remotes);
            Unchecked.sleep(time);
            repair.run();
        });
    }

    private Fault restartSource(boolean crash) {
        return new Fault(
                crash ? "crash the source" : "restart the source",
                judge,
                time -> judge.across("a restart", source -> {
                    if (crash) {
                        source.crash();
                        Unchecked.sleep(time.dividedBy(2));
                        source.startAgain();
                    } else {
                        source.restart();
                    }
                    return source;
                }));
    }

    /** The standby misses the last second's commits, so results that hold them become wrong. */
    private void failOver() {
        Postgres standby = fleet.source().standby();
        standby.promote();
        Unchecked.sleep(Duration.ofSeconds(1));
        judge.across("a failover", old -> {
            fleet.failOverTo(standby);
            return standby;
        });
    }

    /** Sends the newest events again, and then those that it sent the last time, which are from another epoch. */
    private void duplicateEvents() {
        List<ProducerRecord<byte[], byte[]>> copies = TOPICS.stream()
                .flatMap(topic -> fleet.broker().latest("rekindle." + topic, 100).stream())
                .map(record -> new ProducerRecord<>(
                        record.topic(), record.partition(), record.key(), record.value(), record.headers()))
                .toList();
        fleet.broker().send(copies);
        fleet.broker().send(earlierEvents);
        earlierEvents = copies;
    }

    /** Both steps are larger than the bound. */
    private Fault skew() {
        Fleet.Member member = victim(random.nextInt(3) == 0 ? Fleet.Role.INVALIDATION : Fleet.Role.CACHE);
        Duration back = Duration.ofSeconds(3 + random.nextInt(4));
        Duration forward = Duration.ofSeconds(3 + random.nextInt(3_600));
        return outage(
                "step the clock of " + name(member),
                member.clock(),
                () -> member.clock().step(back.negated()),
                () -> member.clock().step(forward));
    }

    private String name(Fleet.Member member) {
        return member.role().name().toLowerCase(Locale.ROOT) + "-"
                + (fleet.members(member.role()).indexOf(member) + 1);
    }

    private static Fault outage(String name, Object target, Runnable strike, Runnable undo) {
        return new Fault(name, target, time -> {
            strike.run();
            Unchecked.sleep(time);
            undo.run();
        });
    }
}
