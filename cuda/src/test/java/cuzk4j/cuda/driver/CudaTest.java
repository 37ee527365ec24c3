package cuzk4j.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.TestCard;
import cuzk4j.groth16.backend.CardId;
import java.util.List;
import org.junit.jupiter.api.Test;

class CudaTest {
    @Test
    void eachCardIsFoundByEachOfItsNames() {
        TestCard.require();
        assertThat(Cuda.cards()).isNotEmpty().allSatisfy(card -> {
            for (String name : List.of(Integer.toString(card.ordinal()), card.pciAddress(), card.uuid())) {
                assertThat(Cuda.find(CardId.parse(name)).id()).isEqualTo(card);
            }
        });
    }

    @Test
    void numbersTellApartTheInstancesAtOneAddress() {
        CardId second = new CardId(1, "0000:3b:00.0", "");
        assertThat(second.matches(new CardId(0, second.pciAddress(), ""))).isFalse();
        assertThat(second.matches(CardId.parse(second.pciAddress()))).isTrue();
    }
}
