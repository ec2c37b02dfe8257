package dev.rekindle.cluster.infinispan;

import com.google.common.base.Preconditions;
import com.google.common.net.HostAndPort;
import dev.rekindle.cluster.Deployment;
import java.io.ObjectInputFilter;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jgroups.JChannel;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.FRAG4;
import org.jgroups.protocols.MERGE3;
import org.jgroups.protocols.SHARED_LOOPBACK;
import org.jgroups.protocols.SHARED_LOOPBACK_PING;
import org.jgroups.protocols.TCP;
import org.jgroups.protocols.UFC;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.stack.Protocol;

/**
 * How a process finds the others.
 *
 * @param peers as {@code host:port}, where a name stands for all of its addresses. With none it is a cluster of one, and
 *     opens no port.
 */
public record Membership(Deployment deployment, String bindAddress, int port, List<String> peers) {
    public Membership {
        peers.forEach(peer -> Preconditions.checkArgument(
                HostAndPort.fromString(peer).hasPort(), "Each of rekindle.cluster.peers must be host:port."));
    }

    /** A process without the deployment's secret can neither join, read nor send. */
    JChannel channel() throws Exception {
        List<Protocol> stack = new ArrayList<>();
        if (peers.isEmpty()) {
            stack.add(new SHARED_LOOPBACK());
            stack.add(new SHARED_LOOPBACK_PING());
        } else {
            refuseJavaSerialization();
            TCP tcp = new TCP();
            tcp.setSocketFactory(new PeerSockets(PeerIdentity.of(deployment)));
            tcp.setBundler(new PeerSenders());
            tcp.setBindAddress(InetAddress.getByName(bindAddress))
                    .setBindPort(port)
                    .setPortRange(0);
            tcp.tcpNodelay(true).enableSuspectEvents(true).setSockConnTimeout(300);
            stack.add(tcp);
            stack.add(new NamedPeers(peers));
            stack.add(new MERGE3().setMinInterval(1_000).setMaxInterval(3_000));
            stack.add(new FD_ALL3().setInterval(1_000).setTimeout(5_000));
            stack.add(new VERIFY_SUSPECT2().setTimeout(500));
        }
        stack.add(new NAKACK2().useMcastXmit(false).setXmitInterval(200));
        stack.add(new UNICAST3().setXmitInterval(200));
        stack.add(new STABLE());
        stack.add(new GMS().printLocalAddress(false).setJoinTimeout(peers.isEmpty() ? 1 : 2_000));
        stack.add(new UFC());
        stack.add(new FRAG4());
        return new JChannel(stack);
    }

    /**
     * JGroups would deserialise any class that a member sent it, and offers no filter but the JVM's. Rekindle needs no
     * class, so its allow-list is empty. An operator who needs some, as for JMX, gives {@code jdk.serialFilter}.
     */
    private static synchronized void refuseJavaSerialization() {
        if (ObjectInputFilter.Config.getSerialFilter() == null) {
            ObjectInputFilter.Config.setSerialFilter(ObjectInputFilter.Config.createFilter("!*"));
        }
    }
}
