package dev.rekindle.cluster.infinispan;

import com.google.common.net.HostAndPort;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.stream.Stream;
import org.jgroups.Address;
import org.jgroups.PhysicalAddress;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.protocols.TCPPING;
import org.jgroups.stack.IpAddress;
import org.jgroups.util.Responses;

/**
 * Discovery by DNS: a peer's name stands for all of its addresses, and is looked up again for each round. JGroups's own
 * DNS_PING needs JNDI, which Quarkus switches off, and takes neither addresses nor a port for each name.
 */
final class NamedPeers extends TCPPING {
    private final List<HostAndPort> peers;

    NamedPeers(List<String> peers) {
        this.peers = peers.stream().map(HostAndPort::fromString).toList();
        setId(ClassConfigurator.getProtocolId(TCPPING.class));
        initial_hosts_set_programmatically = true;
    }

    @Override
    public synchronized void findMembers(List<Address> members, boolean initial, Responses responses) {
        initial_hosts = peers.stream().flatMap(NamedPeers::addresses).toList();
        super.findMembers(members, initial, responses);
        // An unlisted process is asked for as long as it asks us. Otherwise every pod that ever ran would be.
        clearDynamicHostList();
    }

    /** A headless Service's name does not exist until it has a pod. */
    private static Stream<PhysicalAddress> addresses(HostAndPort peer) {
        try {
            return Stream.of(InetAddress.getAllByName(peer.getHost()))
                    .map(address -> new IpAddress(address, peer.getPort()));
        } catch (UnknownHostException notYet) {
            return Stream.empty();
        }
    }
}
