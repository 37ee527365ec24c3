package cuzk4j.bridges.lotus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteSource;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.rpc.RpcFault;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.PooledBytes;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/**
 * The file of one call. In format 1 it is the miner's JSON-RPC request. Format 2 puts one member in front, which holds
 * the checksum of all that follows it. A reader of format 1 skips that member.
 */
public final class StoredCall {
    private static final String MARK = "{\"cuzk4j\":";
    private static final String HEADER = MARK + "\"format 2, crc32c %08x\",";
    private static final int HEADER_BYTES = HEADER.formatted(0).length();

    static final String DAMAGED = "the worker's stored copy of this call is damaged. The sector is not at fault:"
            + " check the disk of the worker's --state";

    static final String UNCHECKED =
            " (the worker's stored copy of this call has no checksum, so its disk may be at fault)";

    private StoredCall() {}

    /**
     * The request in a file's content, or empty if that is no task call of Lotus.
     *
     * @throws BadTaskException if it is one, but damaged or malformed
     */
    public static Optional<SubmitProofRequest> parse(byte[] content) throws IOException {
        ByteSource file = ByteSource.wrap(content);
        check(file);
        try (InputStream head = file.openStream();
                InputStream body = file.openStream()) {
            Optional<LotusTask> task = LotusTask.calledBy(RpcHead.read(head).method());
            // The request keeps this memory, so it does not go back to the pool.
            return task.isEmpty()
                    ? Optional.empty()
                    : Optional.of(CallInput.request(task.get(), body, new PooledBytes()));
        } catch (RpcFault | CharConversionException noCall) {
            return Optional.empty();
        }
    }

    /** What to store for a request, which is known to begin a JSON object. */
    static ByteString of(ByteString request) throws IOException {
        int brace = 0;
        while (request.byteAt(brace) != '{') {
            brace++;
        }
        ByteString members = request.substring(brace + 1);
        return ByteString.copyFrom(header(members.newInput()), ISO_8859_1).concat(members);
    }

    /**
     * Returns whether the file has a checksum.
     *
     * @throws BadTaskException if that is wrong
     */
    static boolean check(ByteSource file) throws IOException {
        try (InputStream in = file.openStream()) {
            String header = new String(in.readNBytes(HEADER_BYTES), ISO_8859_1);
            if (header.startsWith(MARK) && !header.equals(header(in))) {
                throw new BadTaskException(DAMAGED);
            }
            return header.startsWith(MARK);
        }
    }

    private static String header(InputStream members) throws IOException {
        HashingInputStream in = new HashingInputStream(Hashing.crc32c(), members);
        in.transferTo(OutputStream.nullOutputStream());
        return HEADER.formatted(in.hash().asInt());
    }
}
