package cuzk4j.client;

import cuzk4j.protocol.Address;
import org.jspecify.annotations.Nullable;

/** The daemon answered, but lacks this call or a part of its answer. cuzk's own calls still work. */
public final class OlderDaemonException extends DaemonException {
    OlderDaemonException(Address address, @Nullable Throwable cause) {
        super("the daemon at " + address + " is older than this command; upgrade it, and restart it", cause);
    }
}
