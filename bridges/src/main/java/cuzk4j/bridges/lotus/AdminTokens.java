package cuzk4j.bridges.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks the miner whether a token has {@code admin}. A yes is remembered, so that one lost question cannot refuse a
 * task. It holds until the miner restarts, which is the only time that its key can change.
 */
final class AdminTokens {
    private final MinerClient miner;

    /** Digests, so that the time of a look-up tells nothing about a token. */
    private final Set<HashCode> accepted = ConcurrentHashMap.newKeySet();

    AdminTokens(MinerClient miner) {
        this.miner = miner;
    }

    /** @throws MinerException if the miner could not be asked */
    boolean admits(String token) throws MinerException, InterruptedException {
        HashCode digest = Hashing.sha256().hashString(token, UTF_8);
        if (accepted.contains(digest)) {
            return true;
        }
        try {
            boolean admin = miner.call("AuthVerify", TextNode.valueOf(token))
                    .valueStream()
                    .anyMatch(right -> right.asText().equals("admin"));
            if (admin) {
                accepted.add(digest);
            }
            return admin;
        } catch (MinerException e) {
            if (e.reason() == MinerException.Reason.FAILED) {
                return false;
            }
            throw e;
        }
    }

    void forget() {
        accepted.clear();
    }
}
