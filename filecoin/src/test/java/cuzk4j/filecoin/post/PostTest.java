package cuzk4j.filecoin.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuzk4j.filecoin.Requests;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.DamagedSectorsException;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostTest {
    // Offsets in an entry. Those of its first path are for 2 KiB.
    private static final int COMM_R = 8;
    private static final int PATH_COUNT = 48;
    private static final int FIRST_PATH = 56;
    private static final int FIRST_ROOT = FIRST_PATH + 4;
    private static final int FIRST_SIBLING = FIRST_ROOT + 80;
    private static final int FIRST_INDEX = FIRST_SIBLING + 7 * 32;

    @Test
    void acceptsARealFullSizeSector() throws IOException {
        Path file = Path.of(System.getProperty("cuzk4j.root"), "..", "shared", "real", "post.vproof");
        assumeTrue(Files.exists(file), "skipped, because " + file + " is absent");
        Requests request = Requests.sealed("wpost-2k");
        request.registeredProof = 13;
        request.sectorSize = 32L << 30;
        request.randomness = new byte[32];
        request.entries = List.of(Files.readAllBytes(file));

        List<Fr> inputs = request.checked().publicInputs(0);

        assertThat(inputs).hasSize(25_839);
        assertThat(inputs.get(1)).isEqualTo(Fr.of(707_914_199));
        assertThat(inputs.subList(25_828, 25_839)).isEqualTo(inputs.subList(0, 11));
    }

    @Test
    void underV1ThePartitionIndexMovesTheChallenges() {
        Requests.sealed("wpost-2k").with(r -> r.partitionIndex = 7).checked();
        Requests.sealed("wpost-2k-v1")
                .with(r -> r.partitionIndex = 1)
                .assertRefused()
                .hasMessageContaining("partition_index");
    }

    /** A partition holds two sectors at 512 MiB, so the first of partition 1 is the third sector overall. */
    @Test
    void aLaterV1PartitionContinuesTheCount() {
        RegisteredProof proof = new RegisteredProof(ProofKind.WINDOW_POST, 7);
        WindowPostScheme scheme = new WindowPostScheme();

        assertThat(scheme.firstCounter(proof, 0, 1)).isEqualTo(10);
        assertThat(scheme.firstCounter(proof, 1, 0)).isEqualTo(20);
        assertThat(scheme.firstCounter(proof, -1, 1)).isEqualTo((0xffff_ffffL * 2 + 1) * 10);
    }

    @ParameterizedTest
    @CsvSource({"wpost-2k, 5, 10", "wpost-2k-v1, 10, 5"})
    void healthyProofsOfTheOtherVersionAreNotCalledDamaged(String name, long sentAs, long fits) {
        Requests request = Requests.sealed(name).with(r -> r.registeredProof = sentAs);
        String message = "fit the other version of WindowPoSt, registered_proof " + fits;

        request.assertRefused().isNotInstanceOf(DamagedSectorsException.class).hasMessageContaining(message);
        assertThatThrownBy(() -> prepareWitness(Statements.decode(request.build())))
                .hasMessageContaining(message);
    }

    @Test
    void anUnreadableSectorDoesNotMakeTheOtherVersionsProofsDamaged() {
        Requests request = Requests.sample(ProofKind.WINDOW_POST, 13, 4).with(r -> r.registeredProof = 8);
        request.entries.get(2)[COMM_R + 31] = -1;

        request.assertRefused().isNotInstanceOf(DamagedSectorsException.class).hasMessageContaining("other version");
    }

    @Test
    void underV1ASectorLeftOutDoesNotMakeThoseBehindItDamaged() {
        Requests.sample(ProofKind.WINDOW_POST, 8, 4)
                .with(r -> r.entries.remove(1))
                .assertRefused()
                .isNotInstanceOf(DamagedSectorsException.class)
                .hasMessageContainingAll("2 of 3 sectors, from sector 102 on", "another list of sectors");
    }

    @Test
    void aWrongCommitmentForEverySectorIsTheCallersFault() {
        Requests.sample(ProofKind.WINDOW_POST, 13, 3)
                .with(r -> r.entries.forEach(entry -> entry[COMM_R] ^= 1))
                .assertRefused()
                .isNotInstanceOf(DamagedSectorsException.class)
                .hasMessageStartingWith("in all 3 vanilla_proofs, comm_r");
    }

    @Test
    void namesEveryDamagedSector() {
        Requests request = Requests.sample(ProofKind.WINDOW_POST, 13, 8);
        request.entries.get(1)[1000] ^= 1;
        request.entries.get(4)[COMM_R] ^= 1;
        request.entries.get(7)[24_000] ^= 1;
        assertDamaged(request, 101, 104, 107);
        request.assertRefused()
                .hasMessage("damaged sectors: 101, 104, 107 (sector 101: inclusion_proofs[0] is a broken Merkle path:"
                        + " it does not lead to comm_r_last)");

        request.entries.get(2)[COMM_R + 31] = -1;
        assertDamaged(request, 101, 102, 104, 107);
    }

    @ParameterizedTest
    @CsvSource({
        COMM_R + ", comm_r is not the hash of comm_c and comm_r_last",
        FIRST_ROOT + ", inclusion_proofs[0] names a root that is not comm_r_last",
        FIRST_SIBLING + ", inclusion_proofs[0] is a broken Merkle path",
        FIRST_INDEX + ", inclusion_proofs[0] opens node",
        "-1, comm_r is not the hash of comm_c and comm_r_last"
    })
    void damageIsFoundByTheCheckAndOnTheWayToAWitness(int offset, String message) {
        for (String name : List.of("wpost-2k", "wpost-2k-short", "winning-2k")) {
            Requests request = Requests.sealed(name);
            byte[] entry = request.entries.getLast();
            entry[offset < 0 ? entry.length - 32 : offset] ^= 1;

            request.assertRefused().isInstanceOf(DamagedSectorsException.class).hasMessageContaining(message);
            assertThatThrownBy(() -> prepareWitness(Statements.decode(request.build())))
                    .isInstanceOf(DamagedSectorsException.class)
                    .hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wpost-2k", "winning-2k"})
    void refusesBadRandomness(String name) {
        Requests.sealed(name)
                .with(r -> r.randomness = new byte[31])
                .assertRefused()
                .hasMessage("randomness must be 32 bytes, but is 31");
        Requests.sealed(name)
                .with(r -> r.randomness[31] = -1)
                .assertRefused()
                .hasMessage("randomness is outside the field");
        Requests.sealed(name)
                .with(r -> r.randomness[0] ^= 1)
                .assertRefused()
                .isNotInstanceOf(DamagedSectorsException.class)
                .hasMessageContaining("made for another randomness");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "wpost-2k|0|2048|registered_proof 0 is not one of WindowPoSt's, which are 5 to 14",
                "wpost-2k|-1|2048|registered_proof 18446744073709551615 is not one of WindowPoSt's",
                "winning-2k|10|2048|registered_proof 10 is not one of WinningPoSt's, which are 0 to 4",
                "wpost-2k|13|2048|sector_size is 2048, but registered_proof 13 is for 32GiB sectors",
                "wpost-2k|13|0|vanilla_proofs[0], byte 56: expected a Merkle proof of type 1 (Sub) for this sector size",
                "wpost-2k|11|0|vanilla_proofs[0], byte 124: expected 6 path levels, but found 2"
            })
    void refusesAProofOfAnotherKindOrSize(String name, long registeredProof, long sectorSize, String message) {
        Requests.sealed(name)
                .with(r -> r.registeredProof = registeredProof)
                .with(r -> r.sectorSize = sectorSize)
                .assertRefused()
                .hasMessageStartingWith(message);
    }

    @Test
    void refusesABadListOfSectors() {
        window().with(r -> r.entries.clear()).assertRefused().hasMessageContaining("no sectors");
        window().with(r -> r.entries.add(r.entries.getFirst()))
                .assertRefused()
                .hasMessage("vanilla_proofs has too many sectors: 3, where wpost-2k takes at most 2");
        Requests.sealed("winning-2k")
                .with(r -> r.entries.add(r.entries.getFirst()))
                .assertRefused()
                .hasMessageContaining("winning-2k takes at most 1");
        window().with(r -> r.entries.set(1, r.entries.getFirst()))
                .assertRefused()
                .hasMessage("vanilla_proofs[1]: sector 1 is repeated");
        window().with(r -> Collections.reverse(r.entries))
                .assertRefused()
                .hasMessageStartingWith("vanilla_proofs[1]: sector 1 is out of order: it follows sector 2");
    }

    @Test
    void sectorNumbersAreUnsigned() {
        SampleOptions acrossTheSignBit = new SampleOptions(2, 1000, Long.MAX_VALUE, 0);
        Requests request = new Requests(Samples.request(ProofKind.WINDOW_POST, 10, acrossTheSignBit, Workers.SERIAL));
        request.entries.getLast()[COMM_R] ^= 1;

        request.assertRefused().hasMessageStartingWith("damaged sectors: 9223372036854775808 ");
    }

    @Test
    void refusesAnEntryOfAnotherShape() {
        window().with(r -> r.entries.set(1, Arrays.copyOf(r.entries.get(1), 150)))
                .assertRefused()
                .hasMessage(
                        "vanilla_proofs[1], byte 140: the entry is cut short: it ends after 150 bytes, in a sibling");
        window().with(r -> r.entries.set(1, new byte[0])).assertRefused().hasMessageContaining("cut short");
        window().with(r -> r.entries.set(0, Arrays.copyOf(r.entries.get(0), r.entries.get(0).length + 3)))
                .assertRefused()
                .hasMessageContainingAll("vanilla_proofs[0]", "3 trailing bytes");
        window().with(r -> Arrays.fill(r.entries.get(1), PATH_COUNT, FIRST_PATH, (byte) -1))
                .assertRefused()
                .hasMessageEndingWith("expected 10 Merkle proofs, but found 18446744073709551615");
        window().with(r -> r.entries.get(1)[FIRST_INDEX] = 8)
                .assertRefused()
                .hasMessageEndingWith("a path's index is 8, but must be below 8");
    }

    private static void prepareWitness(Statement statement) {
        Circuit circuit = statement.circuitId().circuit();
        statement.checkBeforeWitness(Workers.SERIAL);
        statement.fillWitness(
                0, new Witness(circuit, Arena.ofAuto().allocate(Witness.bytes(circuit), 64)), Workers.SERIAL);
    }

    private static void assertDamaged(Requests request, long... sectors) {
        request.assertRefused()
                .isInstanceOfSatisfying(
                        DamagedSectorsException.class,
                        e -> assertThat(e.sectors())
                                .isEqualTo(Arrays.stream(sectors).boxed().toList()));
    }

    private static Requests window() {
        return Requests.sealed("wpost-2k");
    }
}
