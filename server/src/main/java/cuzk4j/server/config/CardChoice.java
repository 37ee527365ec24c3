package cuzk4j.server.config;

import static java.util.stream.Collectors.toSet;

import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.CardId;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@code gpus.devices} and {@code gpus.kinds} make of a host's cards. */
public final class CardChoice {
    private final Settings settings;
    private final List<CardId> devices;
    private final Map<CardId, Set<ProofKind>> kinds;

    CardChoice(Settings settings) {
        this.settings = settings;
        devices = settings.get(ConfigKeys.DEVICES).orElse(List.of());
        kinds = settings.get(ConfigKeys.KINDS).orElse(Map.of());
    }

    /**
     * The cards to use, each with the proof kinds that it may serve. An address or a UUID that the host lacks is among
     * them, and will fail to open: that card may have dropped off the bus, which must not stop the others. A number that
     * the host lacks is refused, since the others may then mean other cards too.
     *
     * @throws ConfigException if the keys do not fit these cards
     */
    public List<CardSpec> among(List<CardId> present, Function<CardId, Backend> open) {
        Stream<CardId> absent = kinds.keySet().stream()
                .filter(card -> !isNumber(card) && find(card, present).isEmpty())
                .sorted(Comparator.comparing(CardId::name));
        List<CardId> chosen = devices.isEmpty()
                ? Stream.concat(present.stream(), absent).toList()
                : devices.stream().map(card -> find(card, present).orElse(card)).toList();
        if (chosen.stream().noneMatch(present::contains)
                || chosen.stream().anyMatch(card -> isNumber(card) && !present.contains(card))) {
            settings.reject(
                    ConfigKeys.DEVICES,
                    "it lists %s, but the visible cards are %s. If one has fallen off the bus, dmesg says so (Xid 79)"
                            .formatted(labels(devices), labels(present)));
        } else {
            checkKinds(chosen, present);
        }
        settings.requireValid();
        return chosen.stream()
                .map(card -> new CardSpec(card, _ -> open.apply(card), kindsOf(card)))
                .toList();
    }

    /** What the cards may serve between them, for a back end that stands in for them all. Card 0 is taken to exist. */
    public Set<ProofKind> kindsOfAll() {
        Stream<CardId> first = Stream.of(CardId.numbered(0))
                .filter(_ -> kinds.keySet().stream().allMatch(CardChoice::isNumber));
        Stream<CardId> cards = devices.isEmpty() ? Stream.concat(first, kinds.keySet().stream()) : devices.stream();
        return cards.flatMap(card -> kindsOf(card).stream()).collect(toSet());
    }

    /** A card that is gone cannot say whether an address in one key and a UUID in the other are both its own. */
    private void checkKinds(List<CardId> chosen, List<CardId> present) {
        boolean allAnswer = present.containsAll(chosen) && chosen.stream().noneMatch(CardChoice::isNumber);
        for (CardId card : kinds.keySet()) {
            boolean mayBeGone = !allAnswer && find(card, present).isEmpty();
            if (find(card, chosen).isEmpty() && (isNumber(card) || !mayBeGone)) {
                settings.reject(ConfigKeys.KINDS, "it names " + card + ", but those in use are " + labels(chosen));
            }
        }
        chosen.stream()
                .filter(card -> kinds.keySet().stream().filter(card::matches).count() > 1)
                .forEach(card -> settings.reject(ConfigKeys.KINDS, "it names " + card + " twice"));
    }

    private Set<ProofKind> kindsOf(CardId card) {
        return find(card, kinds.keySet()).map(kinds::get).orElse(Set.of(ProofKind.values()));
    }

    private static Optional<CardId> find(CardId wanted, Collection<CardId> cards) {
        return cards.stream().filter(wanted::matches).findFirst();
    }

    private static boolean isNumber(CardId card) {
        return card.equals(CardId.numbered(card.ordinal()));
    }

    private static List<String> labels(List<CardId> cards) {
        return cards.stream().map(CardId::label).toList();
    }
}
