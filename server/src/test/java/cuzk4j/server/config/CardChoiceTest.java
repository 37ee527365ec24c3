package cuzk4j.server.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.CardId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CardChoiceTest {
    private static final List<CardId> PRESENT = List.of(
            new CardId(0, "0000:01:00.0", "GPU-00000000-0000-0000-0000-00000000000a"),
            new CardId(1, "0000:3b:00.0", "GPU-8f6c1d2e-0a4b-7c3d-9e5f-1a2b3c4d5e6f"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1",
                "0000:3b:00.0",
                "00000000:3B:00.0",
                "PCI:0000:3b:00",
                "3b:00.0",
                "GPU-8f6c1d2e-0a4b-7c3d-9e5f-1a2b3c4d5e6f",
                "8F6C1D2E-0A4B-7C3D-9E5F-1A2B3C4D5E6F"
            })
    void aCardIsFoundByEachNameThatAToolPrints(String name) {
        String first = "0 (0000:01:00.0)";
        String second = "1 (0000:3b:00.0)";
        assertThat(choose(name, "{ 1 = ['snap'] }")).isEqualTo(second + " snap");
        assertThat(choose("[" + name + ",0]", "{}")).isEqualTo(second + ", " + first);
        assertThat(choose("[0, '" + name + "']", "{}")).isEqualTo(first + ", " + second);
        assertThat(choose("[]", "{ '" + name + "' = ['snap'] }")).isEqualTo(first + ", " + second + " snap");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ['af:00.0', 1] | { 'af:00.0' = ['snap'] }                              | 0000:af:00.0 snap, 1 (0000:3b:00.0)
            ['af:00.0', 1] | { GPU-00000000-0000-0000-0000-00000000000f = ['snap'] } | 0000:af:00.0, 1 (0000:3b:00.0)
            []             | { 'af:00.0' = ['snap'] }        | 0 (0000:01:00.0), 1 (0000:3b:00.0), 0000:af:00.0 snap
            """)
    void aCardThatIsGoneKeepsItsPlaceBesideTheOthers(String devices, String kinds, String chosen) {
        assertThat(choose(devices, kinds)).isEqualTo(chosen);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [2, 0]           | {}                                      | it lists [2, 0], but the visible cards are [0 (0000:01:00.0), 1 (
            ['af:00.0']      | {}                                      | it lists [0000:af:00.0], but the visible cards are
            ['RTX 3090']     | {}                                      | gpus.devices: 'RTX 3090' is not a card
            ['0000:3b:00.1'] | {}                                      | is not a card
            ['GPU-8f6c1d2e'] | {}                                      | whole UUID
            [-1]             | {}                                      | expected a whole number
            []               | { 2 = [] }                              | gpus.kinds: it names card 2, but those in use are
            [1]              | { '01:00.0' = [] }                      | it names card 0000:01:00.0, but those in use are [1 (
            [1]              | { 'af:00.0' = [] }                      | it names card 0000:af:00.0, but those in use are [1 (
            []               | { 1 = [], '3b:00.0' = [] }              | it names card 1 (0000:3b:00.0) twice
            []               | { '0000:3B:00.0' = [], '3b:00.0' = [] } | it names card 0000:3b:00.0 twice
            """)
    void aNameThatFitsNoCardIsRefused(String devices, String kinds, String complaint) {
        assertThatThrownBy(() -> choose(devices, kinds))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint);
    }

    /** Each card's label, and whether it serves only SnapDeals. */
    private static String choose(String devices, String kinds) {
        List<CardSpec> cards = Config.defaults(Map.of("gpus.devices", devices, "gpus.kinds", kinds))
                .cards()
                .among(PRESENT, _ -> {
                    throw new AssertionError("choosing opens no card");
                });
        return cards.stream()
                .map(card -> card.id().label() + (card.kinds().equals(Set.of(ProofKind.SNAP)) ? " snap" : ""))
                .collect(joining(", "));
    }
}
