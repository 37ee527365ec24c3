package cuzk4j.checks.release;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import cuzk.control.v1.DaemonStatus;
import cuzk.trace.v1.Trace;
import java.util.List;

/** Our own gRPC services: every method, field and enum value, with the numbers and types that a client depends on. */
final class ProtocolFacts {
    private final Facts facts = new Facts();

    private ProtocolFacts() {}

    static Facts ofOurServices() {
        ProtocolFacts protocol = new ProtocolFacts();
        List.of(DaemonStatus.getDescriptor().getFile(), Trace.getDescriptor().getFile())
                .forEach(protocol::addFile);
        return protocol.facts;
    }

    private void addFile(FileDescriptor file) {
        file.getServices().stream()
                .flatMap(service -> service.getMethods().stream())
                .forEach(method -> facts.add("%s takes %s and returns %s"
                        .formatted(
                                method.getFullName(),
                                method.getInputType().getFullName(),
                                method.getOutputType().getFullName())));
        file.getMessageTypes().forEach(this::addMessage);
        file.getEnumTypes().forEach(this::addEnum);
    }

    private void addMessage(Descriptor message) {
        message.getFields()
                .forEach(field ->
                        facts.add("%s = %d is %s".formatted(field.getFullName(), field.getNumber(), type(field))));
        message.getNestedTypes().forEach(this::addMessage);
        message.getEnumTypes().forEach(this::addEnum);
    }

    private void addEnum(EnumDescriptor type) {
        type.getValues()
                .forEach(value -> facts.add(type.getFullName() + "." + value.getName() + " = " + value.getNumber()));
    }

    private static String type(FieldDescriptor field) {
        String name = switch (field.getType()) {
            case MESSAGE -> field.getMessageType().getFullName();
            case ENUM -> field.getEnumType().getFullName();
            default -> field.getType().name();
        };
        return (field.isRepeated() ? "repeated " : field.hasPresence() ? "optional " : "") + name;
    }
}
