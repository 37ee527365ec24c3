package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.command.session.BackendKind;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.server.config.Config;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuKindsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []  | {}                                | porep snap wpost winning
            []  | { 0 = ["wpost", "winning"] }      | wpost winning
            []  | { 0 = ["wpost"], 1 = ["porep"] }  | wpost porep
            []  | { 1 = ["porep"] }                 | porep snap wpost winning
            []  | { "3b:00.0" = ["wpost"] }         | wpost
            [1] | { 1 = ["porep"] }                 | porep
            """)
    void theCpuServesWhatTheCardsWouldBetweenThem(String devices, String kinds, String served) {
        Config config = Config.defaults(Map.of("gpus.devices", devices, "gpus.kinds", kinds));

        assertThat(BackendKind.CPU.cards(config))
                .singleElement()
                .satisfies(card -> assertThat(card.kinds())
                        .containsExactlyInAnyOrderElementsOf(Arrays.stream(served.split(" "))
                                .map(ProofKind::parse)
                                .toList()));
    }
}
