package cuzk4j.filecoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Workers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.Assertions;

/** A valid request whose fields a test can spoil one by one. */
public final class Requests {
    ProofKind kind;
    public long registeredProof;
    public long sectorSize;
    public long sectorNumber;
    public long minerId;
    public byte[] vanillaProof;
    public List<byte[]> entries;
    public byte[] randomness;
    public int partitionIndex;
    public byte[] commROld;
    public byte[] commRNew;
    public byte[] commDNew;

    public Requests(ProofRequest request) {
        kind = request.kind();
        registeredProof = request.registeredProof();
        sectorSize = request.sectorSize();
        sectorNumber = request.sectorNumber();
        minerId = request.minerId();
        vanillaProof = bytes(request.vanillaProof());
        entries = new ArrayList<>(
                request.vanillaProofs().stream().map(Requests::bytes).toList());
        randomness = bytes(request.randomness());
        partitionIndex = request.partitionIndex();
        commROld = bytes(request.commROld());
        commRNew = bytes(request.commRNew());
        commDNew = bytes(request.commDNew());
    }

    /** A request for sectors that Filecoin's library really sealed, such as {@code porep-2k}. */
    public static Requests sealed(String name) {
        return new Requests(Vectors.request("requests/" + name + ".json"));
    }

    /** Sectors are numbered from 100. */
    public static Requests sample(ProofKind kind, long registeredProof, int sectors) {
        return new Requests(
                Samples.request(kind, registeredProof, new SampleOptions(sectors, 1000, 100, 0), Workers.common()));
    }

    public Requests with(Consumer<Requests> change) {
        change.accept(this);
        return this;
    }

    /** The C1 JSON of a PoRep. */
    public String phase1() {
        return new String(Base64.getDecoder().decode(phase1Base64()), UTF_8);
    }

    public Requests withPhase1(UnaryOperator<String> change) {
        String changed =
                Base64.getEncoder().encodeToString(change.apply(phase1()).getBytes(UTF_8));
        return withWrapper(wrapper -> wrapper.replace(phase1Base64(), changed));
    }

    public Requests withWrapper(UnaryOperator<String> change) {
        vanillaProof = change.apply(new String(vanillaProof, UTF_8)).getBytes(UTF_8);
        return this;
    }

    public ProofRequest build() {
        return new ProofRequest(
                kind,
                registeredProof,
                sectorSize,
                sectorNumber,
                minerId,
                buffer(vanillaProof),
                entries.stream().map(Requests::buffer).toList(),
                buffer(randomness),
                partitionIndex,
                buffer(commROld),
                buffer(commRNew),
                buffer(commDNew));
    }

    public Statement checked() {
        Statement statement = Statements.decode(build(), Workers.common());
        statement.check(Workers.common());
        return statement;
    }

    public AbstractThrowableAssert<?, ?> assertRefused() {
        return Assertions.assertThatThrownBy(this::checked).isInstanceOf(InvalidRequestException.class);
    }

    private String phase1Base64() {
        String key = "\"Phase1Out\":\"";
        String wrapper = new String(vanillaProof, UTF_8);
        int start = wrapper.indexOf(key) + key.length();
        return wrapper.substring(start, wrapper.indexOf('"', start));
    }

    public static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    /** Read-only and inside a larger array, as protobuf's buffers can be. */
    private static ByteBuffer buffer(byte[] bytes) {
        return ByteBuffer.allocate(bytes.length + 6)
                .put(3, bytes)
                .position(3)
                .limit(3 + bytes.length)
                .asReadOnlyBuffer();
    }
}
