package cuzk4j.command.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingsTest {
    /** What go-fil-commcid makes of the commitment 00 01 .. 1f. */
    private static final String SEALED = "bagboea4b5abcaaabaibqibiga4eascqlbqgq4dyqcejbgfavcylrqgi2dmob2hq7";

    private static final String UNSEALED = "baga6ea4seaqaaaicamcakbqhbaequcymbuha6earcijrifiwc4mbsgq3dqor4hy";
    private static final ByteString COMMITMENT =
            ByteString.fromHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");

    @ParameterizedTest
    @CsvSource({
        "porep-32GiB, porep-32g",
        "PoRep-32G, porep-32g",
        "porep-c2-64gb, porep-64g",
        "seal-commit-34359738368, porep-32g",
        "window_post_2KiB, wpost-2k",
        "WINDOW_POST_PARTITION-2048, wpost-2k",
        "wdpost-8MiB, wpost-8m",
        "snap-deals-512MiB, snap-512m",
        "WinningPoSt-32g, winning-32g"
    })
    void aCircuitHasManyNames(String typed, String id) {
        assertThat(Spellings.circuit(typed)).hasToString(id);
    }

    /** Ours, cuzk-bench's, Curio's tasks, Lotus's short names and methods, and damocles's stages. */
    @ParameterizedTest
    @CsvSource({
        "POREP, porep porep-c2 seal-commit PoRep C2 SealCommit2",
        "SNAP, snap snap-deals update UpdateProve PR2 ProveReplicaUpdate2 snap_prove",
        "WINDOW_POST, wpost window-post windowpost WdPost WDP",
        "WINNING_POST, winning winning-post winningpost WinPost WNP"
    })
    void aKindHasTheNamesOfEveryTool(ProofKind kind, String names) {
        assertThat(names.split(" ", -1)).extracting(Spellings::kind).containsOnly(kind);
    }

    @ParameterizedTest
    @ValueSource(strings = {"32 GiB", "32GiB", "32GB", "32G", "34359738368"})
    void aSectorSizeIsAsLotusPrintsOrTakesIt(String typed) {
        assertThat(Spellings.size(typed).bytes()).isEqualTo(32L << 30);
    }

    @Test
    void anInvisibleSignInAWrongValueIsShown() {
        assertThatThrownBy(() -> new Converters.Miner().convert("f01234\r")).hasMessageContaining("'f01234\\u000d'");
    }

    @Test
    void theParameterCacheVariableIsReadAsAPathOnTheCommandLineIs() {
        String name = "FIL_PROOFS_PARAMETER_CACHE";
        assertThat(ParameterOptions.cacheVariable(Map.of(name, ""))).isEmpty();
        assertThat(ParameterOptions.cacheVariable(Map.of(name, "/a b/"))).contains(Path.of("/a b"));
        assertThat(ParameterOptions.cacheVariable(Map.of(name, "~/a"))).contains(Path.of(System.getenv("HOME"), "a"));
        assertThatThrownBy(() -> ParameterOptions.cacheVariable(Map.of(name, "\"/a\"")))
                .hasMessageContainingAll(name, "quotes");
        assertThatThrownBy(() -> ParameterOptions.cacheVariable(Map.of(name, "/a\r")))
                .hasMessageContainingAll(name, "carriage return");
    }

    @Test
    void aParameterFileNamesItsCircuit() {
        for (CircuitId id : CircuitId.all()) {
            assertThat(Spellings.circuit("/data/" + id.fileStem() + ".params")).isEqualTo(id);
            assertThat(Spellings.circuit(id.fileStem())).isEqualTo(id);
        }
    }

    /** The numbers are those of go-state-types. */
    @ParameterizedTest
    @CsvSource({
        "POREP, 3, 3",
        "POREP, 32GiB, 8",
        "POREP, RegisteredSealProof_StackedDrg64GiBV1_1, 9",
        "POREP, StackedDrg2KiBV1_1_Feat_SyntheticPoRep, 10",
        "POREP, StackedDrg32GiBV1_2_Feat_NonInteractivePoRep, 18",
        "SNAP, RegisteredUpdateProof::StackedDrg512MiBV1, 2",
        "WINDOW_POST, StackedDrgWindow32GiBV1, 8",
        "WINDOW_POST, StackedDrgWindow32GiBV1_1, 13",
        "WINDOW_POST, StackedDrgWindow64GiBV1_2, 14",
        "WINDOW_POST, 2048, 10",
        "WINNING_POST, StackedDrgWinning8MiBV1, 1"
    })
    void aRegisteredProofIsANumberANameOrASize(ProofKind kind, String typed, long number) {
        assertThat(Spellings.registeredProof(kind, typed)).isEqualTo(number);
    }

    @Test
    void aProofOfAnotherKindIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Spellings.registeredProof(ProofKind.WINDOW_POST, "StackedDrg32GiBV1_1"))
                .withMessageContaining("not a proof of WindowPoSt");
    }

    @Test
    void aMinerIsANumberOrAnIdAddress() {
        assertThat(Spellings.miner("f01234")).isEqualTo(1234);
        assertThat(Spellings.miner("1234")).isEqualTo(1234);
        assertThat(Spellings.miner("t01000")).isEqualTo(1000);
        assertThatIllegalArgumentException().isThrownBy(() -> Spellings.miner("f1234"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Spellings.miner("f2" + "a".repeat(39)))
                .withMessageContaining("lotus state lookup");
    }

    @Test
    void aCommitmentIsACidOfItsOwnKind() {
        String line = "d:" + UNSEALED + " r:" + SEALED;
        assertThat(FieldValues.commR(SEALED)).isEqualTo(COMMITMENT);
        assertThat(FieldValues.commR(line)).isEqualTo(COMMITMENT);
        assertThat(FieldValues.commD(line)).isEqualTo(COMMITMENT);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FieldValues.commR(UNSEALED))
                .withMessageContaining("a sealed sector's CID");
    }

    @Test
    void aPathMayBeginWithATildeButNotBeEmpty() {
        assertThat(Spellings.path("a/~/b")).hasToString("a/~/b");
        assertThat(Spellings.path("~/params")).isEqualTo(Path.of(System.getenv("HOME"), "params"));
        assertThat(Spellings.path("~")).isEqualTo(Path.of(System.getenv("HOME")));
        assertThatIllegalArgumentException().isThrownBy(() -> Spellings.path(""));
    }
}
