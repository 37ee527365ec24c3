package cuzk4j.bridges.lotus;

import cuzk4j.bridges.rpc.RpcUrl;
import java.util.regex.Pattern;

/** Where the miner's API is, and our token for it. No message here quotes its input, which may hold the token. */
record MinerAddress(RpcUrl url, String token) {
    static final String REMEDY = "lotus-miner auth api-info --perm admin prints a suitable MINER_API_INFO";

    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}+");

    /** Reads {@code TOKEN:ADDRESS}. Of a list, the first entry counts. It may be the whole line that Lotus prints. */
    static MinerAddress parse(String apiInfo, String source) {
        String first = apiInfo.split(",", 2)[0].strip().replaceFirst("^MINER_API_INFO=", "");
        if (first.startsWith("FULLNODE_API_INFO=")) {
            throw new LotusException(source + " holds the line of the chain node, not of the miner; " + REMEDY);
        }
        int colon = first.indexOf(':');
        if (first.startsWith("/") || colon <= 0 || first.startsWith("//", colon + 1)) {
            throw new LotusException(source + " must be TOKEN:ADDRESS, but lacks one of them; " + REMEDY);
        }
        return of(first.substring(0, colon), first.substring(colon + 1), source);
    }

    static MinerAddress of(String token, String address, String source) {
        if (token.startsWith("\"") || token.startsWith("'")) {
            throw new LotusException(source + " starts with a quotation mark, which is no part of the value");
        }
        if (!TOKEN.matcher(token).matches()) {
            throw new LotusException(
                    "the token in " + source + " is empty, or has a space or a sign that no token has");
        }
        return new MinerAddress(
                RpcUrl.parse(address)
                        .orElseThrow(
                                () -> new LotusException(
                                        "the address in " + source
                                                + " is neither a multiaddr, such as /ip4/10.0.0.5/tcp/2345/http, nor an http or ws URL")),
                token);
    }

    /** Lotus prints the address that the miner listens on, which by default is of no use on another host. */
    String whyUnreachable() {
        return url.isWildcard() || url.host().matches("localhost|::1|127(\\.\\d+){3}")
                ? "cannot connect; this address means our own host, so for a miner elsewhere write the miner's, which"
                        + " its [API] ListenAddress must cover"
                : "cannot connect";
    }

    /** Without the query, which may be a secret. */
    @Override
    public String toString() {
        return url.toString().replaceFirst("\\?.*", "");
    }
}
