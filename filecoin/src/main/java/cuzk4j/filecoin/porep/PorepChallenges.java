package cuzk4j.filecoin.porep;

import static java.nio.charset.StandardCharsets.US_ASCII;

import cuzk4j.filecoin.merkle.Blake2b;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** The nodes that a PoRep has to open, partition after partition. */
final class PorepChallenges {
    private static final int LOG_SYNTHETIC_CHALLENGES = 18;

    private PorepChallenges() {}

    static long[] interactive(PorepShape shape, Fr replicaId, byte[] seed) {
        byte[] id = replicaId.toBytes();
        return nodes(shape, numbers(shape).mapToObj(j -> {
            byte[] counter = Nodes.littleEndian(Integer.BYTES).putInt(j).array();
            return Sha256.hash(id, seed, counter);
        }));
    }

    /** The seed selects among challenges that were fixed by comm_r, so that the layers could be deleted early. */
    static long[] synthetic(PorepShape shape, Fr replicaId, Fr commR, byte[] seed) {
        ChaCha7539Engine generation = stream("Generation", replicaId, commR.toBytes());
        ChaCha7539Engine selection = stream("Selection", replicaId, seed);
        long candidates = 1L << Math.min(shape.logNodes(), LOG_SYNTHETIC_CHALLENGES);
        return nodes(shape, numbers(shape).mapToObj(j -> {
            long selected =
                    Nodes.words(read(selection, (long) Integer.BYTES * j)).get(0) & (candidates - 1);
            return read(generation, Fr.BYTES * selected);
        }));
    }

    private static IntStream numbers(PorepShape shape) {
        return IntStream.range(0, shape.partitions() * shape.challenges());
    }

    /** Maps each little-endian number to any node but the first. */
    private static long[] nodes(PorepShape shape, Stream<byte[]> numbers) {
        long modulus = (1L << shape.logNodes()) - 1;
        return numbers.mapToLong(number -> {
                    long remainder = 0;
                    for (int i = number.length - 1; i >= 0; i--) {
                        remainder = (remainder * 256 + Byte.toUnsignedInt(number[i])) % modulus;
                    }
                    return remainder + 1;
                })
                .toArray();
    }

    private static ChaCha7539Engine stream(String purpose, Fr replicaId, byte[] input) {
        byte[] domain = ("filecoin.io|PoRep|1|Synthetic|1|" + purpose).getBytes(US_ASCII);
        KeyParameter key = new KeyParameter(Blake2b.keyed(domain, replicaId.toBytes(), input));
        ChaCha7539Engine stream = new ChaCha7539Engine();
        stream.init(true, new ParametersWithIV(key, "synth-porep\0".getBytes(US_ASCII)));
        return stream;
    }

    private static byte[] read(ChaCha7539Engine stream, long offset) {
        byte[] bytes = new byte[Fr.BYTES];
        stream.seekTo(offset);
        stream.processBytes(bytes, 0, bytes.length, bytes, 0);
        return bytes;
    }
}
