package cuzk4j.filecoin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.porep.Phase1Wrapper;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Fr;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is done to a request, it is refused with a message or it still says the same. */
@Timeout(300)
@Tag("slow")
class MutatedRequestsTest {
    private static final int SEEDS = 250;
    private static final byte[] JSON_CHARACTERS = "0123456789,:[]{}\"-.e\\ nx".getBytes(ISO_8859_1);

    @ParameterizedTest
    @ValueSource(strings = {"snap-2k", "wpost-2k", "wpost-2k-v1", "winning-2k"})
    void bincode(String name) {
        assertRefusedOrUnchanged(Requests.sealed(name), MutatedRequestsTest::mutateAnEntry);
    }

    @Test
    void bincodeWithPathsInThreeParts() {
        assertRefusedOrUnchanged(Requests.sample(ProofKind.WINDOW_POST, 14, 1), MutatedRequestsTest::mutateAnEntry);
    }

    @Test
    void porepWrapper() {
        assertRefusedOrUnchanged(
                Requests.sealed("porep-2k"),
                (request, random) -> request.vanillaProof = mutate(request.vanillaProof, random));
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "porep-2k-synthetic"})
    void porepJson(String name) {
        byte[] json = Requests.sealed(name).phase1().getBytes(ISO_8859_1);
        assertRefusedOrUnchanged(
                Requests.sealed(name),
                (request, random) -> request.vanillaProof =
                        Requests.bytes(Phase1Wrapper.wrap(mutate(json, random), 1, SectorSize.KIB_2)));
    }

    private static void assertRefusedOrUnchanged(Requests valid, BiConsumer<Requests, Random> mutation) {
        ProofRequest original = valid.build();
        Statement expected = valid.checked();
        int refused = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Requests request = new Requests(original);
            mutation.accept(request, new Random(seed * 0x9e3779b97f4a7c15L));
            try {
                assertThat(request.checked())
                        .as("seed %d", seed)
                        .usingRecursiveComparison()
                        .withEqualsForType(Fr::equals, Fr.class)
                        .isEqualTo(expected);
            } catch (InvalidRequestException e) {
                assertThat(e.getMessage()).as("seed %d", seed).matches("\\P{C}{10,600}");
                refused++;
            } catch (RuntimeException e) {
                fail("seed " + seed + " crashed the decoder", e);
            }
        }
        assertThat(refused).isGreaterThan(SEEDS / 2);
    }

    private static void mutateAnEntry(Requests request, Random random) {
        int entry = random.nextInt(request.entries.size());
        request.entries.set(entry, mutate(request.entries.get(entry), random));
    }

    /** A third of the changes fall near the start or the end, where the structure is densest. */
    private static byte[] mutate(byte[] original, Random random) {
        byte[] bytes = original.clone();
        int at = random.nextInt(3) == 0
                ? Math.floorMod(random.nextInt(-160, 160), bytes.length)
                : random.nextInt(bytes.length);
        int end = Math.min(bytes.length, at + 1 + random.nextInt(40));
        switch (random.nextInt(6)) {
            case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
            case 1 -> bytes[at] = JSON_CHARACTERS[random.nextInt(JSON_CHARACTERS.length)];
            case 2 -> Arrays.fill(bytes, at, end, (byte) (random.nextBoolean() ? 0 : -1));
            case 3 -> bytes = Arrays.copyOf(bytes, at);
            case 4 -> bytes = splice(bytes, at, end);
            default -> bytes = splice(bytes, end, at);
        }
        return bytes;
    }

    /** What comes before one place, then what comes from another on: this drops or repeats what lies between. */
    private static byte[] splice(byte[] bytes, int upTo, int from) {
        return ByteBuffer.allocate(upTo + bytes.length - from)
                .put(bytes, 0, upTo)
                .put(bytes, from, bytes.length - from)
                .array();
    }
}
