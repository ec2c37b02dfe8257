package dev.rekindle.cluster.infinispan;

import java.util.List;
import java.util.stream.Stream;
import org.jgroups.Address;
import org.jgroups.PhysicalAddress;
import org.jgroups.protocols.PerDestinationBundler;

/** A thread for each destination, so that connecting to a peer that is gone or paused holds up no other's messages. */
final class PeerSenders extends PerDestinationBundler {
    PeerSenders() {
        use_single_sender_thread = false;
    }

    /** Discovery sends to bare addresses, whose threads JGroups never ends. Those still in use are made again. */
    @Override
    protected void removeLeftMembers(List<Address> left) {
        Stream<Address> bare = dests.keySet().stream().filter(PhysicalAddress.class::isInstance);
        super.removeLeftMembers(Stream.concat(left.stream(), bare).toList());
    }
}
