package cuzk4j.protocol;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.util.JsonFormat;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Prints what protobuf's JSON printer does, but a piece at a time. That one holds several copies of a whole proof. */
final class RequestPrinter {
    /** A multiple of three, so that only the last piece is padded. */
    private static final int PIECE_BYTES = 3 << 14;

    private RequestPrinter() {}

    static void print(SubmitProofRequest request, Appendable out) throws IOException {
        String separator = "{\n  ";
        for (Map.Entry<FieldDescriptor, Object> field : request.getAllFields().entrySet()) {
            out.append(separator);
            separator = ",\n  ";
            if (field.getKey().getType() == FieldDescriptor.Type.BYTES) {
                out.append('"').append(field.getKey().getJsonName()).append("\": ");
                printBytes(field.getValue(), out);
            } else {
                String alone = JsonFormat.printer()
                        .print(SubmitProofRequest.newBuilder().setField(field.getKey(), field.getValue()));
                out.append(alone.substring(1, alone.length() - 1).strip());
            }
        }
        out.append(request.getAllFields().isEmpty() ? "{\n}" : "\n}");
    }

    private static void printBytes(Object value, Appendable out) throws IOException {
        if (value instanceof List<?> entries) {
            String separator = "[";
            for (Object entry : entries) {
                printBytes(entry, out.append(separator));
                separator = ", ";
            }
            out.append(']');
        } else {
            ByteString bytes = (ByteString) value;
            out.append('"');
            for (int from = 0; from < bytes.size(); from += PIECE_BYTES) {
                ByteString piece = bytes.substring(from, Math.min(bytes.size(), from + PIECE_BYTES));
                out.append(Base64.getEncoder().encodeToString(piece.toByteArray()));
            }
            out.append('"');
        }
    }
}
