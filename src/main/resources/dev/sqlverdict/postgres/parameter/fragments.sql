(SELECT jsonb_build_array(item) AS part
 FROM jsonb_array_elements(CASE jsonb_typeof(:value) WHEN 'array' THEN :value END) item
 UNION ALL
 SELECT jsonb_build_object(entry.key, piece)
 FROM jsonb_each(CASE jsonb_typeof(:value) WHEN 'object' THEN :value END) entry,
      LATERAL (SELECT entry.value AS piece WHERE jsonb_typeof(entry.value) IN ('string', 'number', 'boolean')
               UNION ALL
               SELECT jsonb_build_array(item)
               FROM jsonb_array_elements(CASE jsonb_typeof(entry.value) WHEN 'array' THEN entry.value END) item
               UNION ALL
               SELECT jsonb_build_object(nested.key, nested.value)
               FROM jsonb_each(CASE jsonb_typeof(entry.value) WHEN 'object' THEN entry.value END) nested) pieces
) fragments
WHERE length(part::text) <= 200
