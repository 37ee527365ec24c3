package cuzk4j.client;

import cuzk4j.protocol.Address;

/** The daemon answered, but has no control service: it is cuzk, or cuzk4j 0.1.0. cuzk's own calls still work. */
public final class OlderDaemonException extends DaemonException {
    OlderDaemonException(Address address, Throwable cause) {
        super(
                "the daemon at " + address + " is older than this command (it is cuzk, or cuzk4j 0.1.0); upgrade it",
                cause);
    }
}
