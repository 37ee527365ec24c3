package cuzk4j.server.upload;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.server.wire.Messages;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What the first bytes of a call say about its request. Protobuf libraries write fields in the order of their
 * numbers, so the kind and the priority come before the proofs. A request that hides them is taken for a PoRep.
 *
 * @param bytes the length of the whole message
 * @param tooManyFields whether it begins with more fields than any sound request, whose entries have hundreds of bytes
 */
public record RequestHead(long bytes, String requestId, ProofKind kind, Priority priority, boolean tooManyFields) {
    /** gRPC puts a flag byte and a four-byte length before a message. */
    public static final int PREFIX_BYTES = 5;

    /** Enough for the prefix, the longest request id and the small fields after it. */
    public static final int PEEK_BYTES = Ticket.MAX_ID_BYTES + 128;

    private static final int MOST_FIELDS_IN_PEEK = 32;

    static long length(ByteBuffer start) {
        return Integer.toUnsignedLong(start.getInt(1));
    }

    /**
     * Reads what it can, and never fails.
     *
     * @param wrapped whether the message is a {@code ProveRequest} around the {@code SubmitProofRequest}
     */
    public static RequestHead of(ByteBuffer start, boolean wrapped) {
        if (start.limit() < PREFIX_BYTES) {
            return new RequestHead(0, "", ProofKind.POREP, Priority.NORMAL, false);
        }
        CodedInputStream in = CodedInputStream.newInstance(start.duplicate().position(PREFIX_BYTES));
        ProofKind kind = ProofKind.POREP;
        String requestId = "";
        int priority = 0;
        int fields = 0;
        try {
            if (wrapped && WireFormat.getTagFieldNumber(in.readTag()) == ProveRequest.SUBMIT_FIELD_NUMBER) {
                in.readRawVarint32();
            }
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                fields++;
                switch (WireFormat.getTagFieldNumber(tag)) {
                    case SubmitProofRequest.REQUEST_ID_FIELD_NUMBER -> requestId = in.readString();
                    case SubmitProofRequest.PROOF_KIND_FIELD_NUMBER ->
                        kind = Messages.kind(in.readEnum()).orElse(kind);
                    case SubmitProofRequest.PRIORITY_FIELD_NUMBER -> priority = in.readEnum();
                    default -> in.skipField(tag);
                }
            }
        } catch (IOException endOfPeek) {
            // The peek ends inside the first proof. Whether the message is sound is decided when it is whole.
        }
        return new RequestHead(
                length(start), requestId, kind, Messages.priority(priority, kind), fields > MOST_FIELDS_IN_PEEK);
    }
}
