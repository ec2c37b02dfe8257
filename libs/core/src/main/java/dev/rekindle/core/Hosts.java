package dev.rekindle.core;

import com.google.common.net.InetAddresses;

/** Host names and addresses. */
public final class Hosts {
    private Hosts() {}

    /** Judged by the text alone, since what a name resolves to can change. An IPv6 address may be in brackets. */
    public static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress())
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }
}
