package cuzk4j.server.config;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;

/** An entry of the allow-list: the addresses that share their first {@code prefixBits} bits with {@code base}. */
public record Subnet(InetAddress base, int prefixBits) {
    /** Reads {@code 10.0.0.7} or {@code 10.0.0.0/24}, in IPv4 or IPv6. Names are refused, since DNS can change. */
    public static Subnet parse(String text) {
        String[] parts = text.strip().split("/", 2);
        String problem = "'" + text + "' is not an IP address or a subnet such as 10.0.0.0/24";
        // InetAddress would read "10.1" as 10.0.0.1.
        if (!parts[0].contains(":") && !parts[0].matches("\\d+(\\.\\d+){3}")) {
            throw new IllegalArgumentException(problem);
        }
        try {
            InetAddress base = InetAddress.ofLiteral(parts[0]);
            int bits = base.getAddress().length * Byte.SIZE;
            int prefixBits = parts.length == 1 ? bits : Integer.parseInt(parts[1]);
            if (prefixBits >= 0 && prefixBits <= bits) {
                return new Subnet(base, prefixBits);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
        throw new IllegalArgumentException(problem);
    }

    /** An empty list admits everybody. */
    public static boolean admits(List<Subnet> allowed, InetAddress address) {
        return allowed.isEmpty() || allowed.stream().anyMatch(subnet -> subnet.contains(address));
    }

    private boolean contains(InetAddress address) {
        return address.getAddress().length == base.getAddress().length
                && prefix(address).equals(prefix(base));
    }

    private BigInteger prefix(InetAddress address) {
        byte[] bytes = address.getAddress();
        return new BigInteger(1, bytes).shiftRight(bytes.length * Byte.SIZE - prefixBits);
    }
}
