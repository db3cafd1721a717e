package dev.sqlverdict.sandbox;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.collect.Lists;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.SqlWords;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maps records to JSON: in snake case, with names as SQL, and without fields that are empty, zero or false. */
final class SnapshotJson {
    static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .annotationIntrospector(new OmittedFields())
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .defaultPrettyPrinter(new DefaultPrettyPrinter(
                            Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                    .withArrayIndenter(new CompactIndenter())
                    .withObjectIndenter(new CompactIndenter()))
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, fromText(Instant::parse))
                    .addSerializer(Name.class, ToStringSerializer.instance)
                    .addDeserializer(Name.class, fromText(SnapshotJson::name))
                    .addKeyDeserializer(Name.class, new KeyDeserializer() {
                        @Override
                        public Object deserializeKey(String key, DeserializationContext context) {
                            return name(key);
                        }
                    }))
            .build();

    /** Keeps each deeply nested list item, such as a column or a dependency, on one line. */
    private static final class CompactIndenter extends DefaultIndenter {
        private static final long serialVersionUID = 1;
        private static final int DEPTH = 7;

        @Override
        public void writeIndentation(JsonGenerator json, int level) throws IOException {
            if (inDetail(json.getOutputContext())) {
                json.writeRaw(' ');
            } else {
                super.writeIndentation(json, level);
            }
        }

        private static boolean inDetail(JsonStreamContext place) {
            return place.getNestingDepth() >= DEPTH && (place.getParent().inArray() || inDetail(place.getParent()));
        }
    }

    /** Reads a missing field as null only if its component is nullable. Otherwise it is empty, or an error. */
    private static final class OmittedFields extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public JsonInclude.Value findPropertyInclusion(Annotated member) {
            return member instanceof AnnotatedMember part
                    ? JsonInclude.Value.construct(
                            nullable(part) ? JsonInclude.Include.NON_NULL : JsonInclude.Include.NON_DEFAULT,
                            JsonInclude.Include.ALWAYS)
                    : JsonInclude.Value.empty();
        }

        @Override
        public JsonSetter.Value findSetterInfo(Annotated member) {
            if (!(member instanceof AnnotatedMember part)
                    || nullable(part)
                    || part.getRawType().isPrimitive()) {
                return JsonSetter.Value.empty();
            }
            boolean mayBeEmpty = part.getType().isContainerType() || part.getRawType() == String.class;
            return JsonSetter.Value.construct(mayBeEmpty ? Nulls.AS_EMPTY : Nulls.FAIL, Nulls.FAIL);
        }

        private static boolean nullable(AnnotatedMember part) {
            RecordComponent[] components = part.getDeclaringClass().getRecordComponents();
            return components != null
                    && IntStream.range(0, components.length)
                            .filter(index -> part instanceof AnnotatedParameter parameter
                                    ? index == parameter.getIndex()
                                    : components[index].getName().equals(part.getName()))
                            .anyMatch(index ->
                                    components[index].getAnnotatedType().isAnnotationPresent(Nullable.class));
        }
    }

    private SnapshotJson() {}

    private static <T> JsonDeserializer<T> fromText(Function<String, T> parse) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                return parse.apply(parser.getText());
            }
        };
    }

    private static Name name(String sql) {
        return Lists.reverse(SqlWords.of(sql).names()).get(0);
    }
}
