package cuzk4j.bridges.rpc;

/** A JSON-RPC error, with the code and the HTTP status that Lotus's own servers give it. */
public final class RpcFault extends Exception {
    private final int code;

    private RpcFault(int code, String message) {
        super(message);
        this.code = code;
    }

    public static RpcFault ofMethod(String message) {
        return new RpcFault(1, message);
    }

    public static RpcFault unreadable(String message) {
        return new RpcFault(-32700, message);
    }

    public static RpcFault unknownMethod(String method) {
        return new RpcFault(
                -32601, "method '" + method + "' not found: this worker only proves, and holds no sector files");
    }

    public static RpcFault wrongParameters(String message) {
        return new RpcFault(-32602, message);
    }

    public int code() {
        return code;
    }

    public int httpStatus() {
        return code > 0 ? 200 : 500;
    }
}
