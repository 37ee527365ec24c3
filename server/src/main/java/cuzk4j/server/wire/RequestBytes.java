package cuzk4j.server.wire;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Takes a request out of the network's buffers in one copy, which the parsed message then shares. Protobuf's own
 * marshaller would copy every proof again.
 */
public final class RequestBytes implements MethodDescriptor.Marshaller<byte[]> {
    /** A full WindowPoSt has 2,349 entries. Millions of tiny ones would take many times their size to parse. */
    static final int MAX_FIELDS = 65_536;

    @Override
    public InputStream stream(byte[] bytes) {
        return new ByteArrayInputStream(bytes);
    }

    /** The server takes no compressed messages, so the stream knows its length. */
    @Override
    public byte[] parse(InputStream stream) {
        try {
            byte[] bytes = new byte[stream.available()];
            stream.readNBytes(bytes, 0, bytes.length);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Call this before {@link #toMessage}: it needs no memory, and says how much that will.
     *
     * @throws IllegalArgumentException if the bytes are no such message, or are past a limit
     */
    public static int countFields(byte[] bytes, Message prototype) {
        try {
            return countFields(CodedInputStream.newInstance(bytes), prototype.getDescriptorForType(), 0);
        } catch (IOException e) {
            throw invalid(prototype, e);
        }
    }

    /**
     * The message shares the bytes.
     *
     * @throws IllegalArgumentException if the bytes are no such message
     */
    public static <Q extends Message> Q toMessage(byte[] bytes, Class<Q> type, Message prototype) {
        try {
            CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
            in.enableAliasing(true);
            return type.cast(prototype.getParserForType().parseFrom(in));
        } catch (IOException e) {
            throw invalid(prototype, e);
        }
    }

    private static IllegalArgumentException invalid(Message prototype, IOException cause) {
        return new IllegalArgumentException(
                "not a valid " + prototype.getDescriptorForType().getName() + ": " + cause.getMessage(), cause);
    }

    /** No request type contains itself, and groups are refused, so the recursion is two deep at most. */
    private static int countFields(CodedInputStream in, Descriptor type, int before) throws IOException {
        int count = before;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (++count > MAX_FIELDS) {
                throw new InvalidProtocolBufferException("it has more than " + MAX_FIELDS + " fields and entries");
            }
            int wireType = WireFormat.getTagWireType(tag);
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (wireType == WireFormat.WIRETYPE_START_GROUP) {
                throw new InvalidProtocolBufferException("it has a nested group");
            } else if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED
                    && field != null
                    && field.getType() == FieldDescriptor.Type.MESSAGE) {
                int outer = in.pushLimit(in.readRawVarint32());
                count = countFields(in, field.getMessageType(), count);
                in.popLimit(outer);
            } else {
                in.skipField(tag);
            }
        }
        return count;
    }
}
