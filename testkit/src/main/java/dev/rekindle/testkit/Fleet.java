package dev.rekindle.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Several replicas of each service, with Kafka, a repository and the one source {@code shop}. Each replica has a clock of
 * its own, and makes every connection through proxies of its own, so any of its links can fail.
 */
public final class Fleet implements AutoCloseable {
    private static final int MAX_MEMBERS = 10;

    private final Scratch scratch = Scratch.create("fleet");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final Postgres repository = Postgres.start("shared_buffers = 16MB");
    private final Broker broker = Broker.startWithDoors(MAX_MEMBERS);
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final Installation installation;
    private volatile Postgres source = Postgres.start("shared_buffers = 32MB");
    private final int sourceAddress = source.port();
    private int made;

    public enum Role {
        CACHE,
        INVALIDATION,
        LOADER
    }

    /** What a member can be cut off from. */
    public enum Remote {
        PEERS,
        BROKER,
        SOURCE,
        REPOSITORY
    }

    /** {@code network} carries all of its connections but those to Kafka, which go through {@code door}. */
    public record Member(Role role, Service service, SkewedClock clock, int peerPort, Proxy network, Proxy door) {
        public Program program() {
            return service.program();
        }

        public Endpoint endpoint() {
            return service.endpoint();
        }
    }

    private Fleet(int size) {
        installation = new Installation(size);
    }

    /** The clocks of each role's members are seven hours ahead, one hour, and then four. */
    public static Fleet start(int cacheNodes, int invalidators, int loaders, String... javaOptions) {
        Fleet fleet = new Fleet(cacheNodes + invalidators + loaders);
        Map.of(Role.CACHE, cacheNodes, Role.INVALIDATION, invalidators, Role.LOADER, loaders)
                .forEach((role, count) -> {
                    for (int i = 0; i < count; i++) {
                        fleet.add(role, List.of(javaOptions))
                                .clock()
                                .step(Duration.ofHours(i == 0 ? 7 : i == 1 ? 1 : 4));
                    }
                });
        fleet.gather();
        return fleet;
    }

    /** The present primary. */
    public Postgres source() {
        return source;
    }

    public Postgres repository() {
        return repository;
    }

    public Broker broker() {
        return broker;
    }

    public List<Member> members() {
        return List.copyOf(members);
    }

    public List<Member> members(Role role) {
        return members.stream().filter(member -> member.role() == role).toList();
    }

    /** Of the cache nodes. */
    public List<Endpoint> endpoints() {
        return members(Role.CACHE).stream().map(Member::endpoint).toList();
    }

    public int pgPort(Member node) {
        return installation.pgPort(node.service());
    }

    /** Waits until one invalidator streams the source. They must all be able to answer. */
    public Member capturing() {
        return Patience.until(
                        "one invalidator holds the slot",
                        () -> members(Role.INVALIDATION).stream()
                                .filter(member -> member.endpoint().metric("rekindle_capturing") > 0)
                                .toList(),
                        holders -> holders.size() == 1)
                .get(0);
    }

    public Member addCacheNode(String... javaOptions) {
        Member node = add(Role.CACHE, List.of(javaOptions));
        node.program().start();
        return node;
    }

    public void remove(Member member) {
        members.remove(member);
        member.program().stop();
        member.network().close();
    }

    /** Starts the members that are not running, and waits until all are one cluster. */
    public void gather() {
        Installation.start(members.stream().map(Member::service).toList());
    }

    /** Holds back everything between the member and these, in both directions, until the returned action is run. */
    public Runnable cutOff(Member member, Set<Remote> remotes) {
        List<Runnable> repairs = new ArrayList<>();
        if (remotes.contains(Remote.PEERS)) {
            for (Member other : members) {
                repairs.add(other.network().sever(member.peerPort()));
                repairs.add(member.network().sever(other.peerPort()));
            }
        }
        if (remotes.contains(Remote.BROKER)) {
            member.door().freeze();
            repairs.add(member.door()::thaw);
        }
        if (remotes.contains(Remote.SOURCE)) {
            repairs.add(member.network().sever(sourceAddress));
        }
        if (remotes.contains(Remote.REPOSITORY)) {
            repairs.add(member.network().sever(repository.port()));
        }
        return () -> repairs.forEach(Runnable::run);
    }

    /**
     * Moves the source's address to a promoted standby. The old primary dies as a machine does, without a word to those who
     * are connected to it.
     */
    public void failOverTo(Postgres promoted) {
        Postgres old = source;
        source = promoted;
        members.forEach(member -> member.network().abandon(old.port()));
        old.close();
    }

    @Override
    public void close() {
        members.forEach(member -> member.service().close());
        members.forEach(member -> member.network().close());
        broker.close();
        source.close();
        repository.close();
        cleanup.run();
    }

    private Member add(Role role, List<String> javaOptions) {
        int index = made++;
        int peerPort = installation.peerPort(index);
        Proxy door = broker.door(index);
        Proxy network = Proxy.socks(port -> port == sourceAddress ? source.port() : port);
        SkewedClock clock = new SkewedClock(scratch.path());
        List<String> options = new ArrayList<>(List.of(
                "-DsocksProxyHost=127.0.0.1",
                "-DsocksProxyPort=" + network.port(),
                "-DsocksNonProxyHosts=",
                "-Dkafka.bootstrap.servers=" + Ports.address(door.port()),
                "-Drekindle.repository.url=" + repository.url(),
                "-Drekindle.sources.shop.url=" + source.urlThrough(sourceAddress)));
        options.addAll(javaOptions);
        Service service = installation.service(
                role.name().toLowerCase(Locale.ROOT) + "-service", peerPort, options, clock.environment());
        Member member = new Member(role, service, clock, peerPort, network, door);
        members.add(member);
        return member;
    }
}
