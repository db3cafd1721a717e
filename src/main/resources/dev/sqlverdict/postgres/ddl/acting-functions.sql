-- The server's and its extensions' volatile functions, apart from those that only draw a random value or read a clock or a size.
SELECT DISTINCT proname
FROM pg_proc
WHERE provolatile = 'v'
  AND (pronamespace = 'pg_catalog'::regnamespace
       OR prolang = (SELECT oid FROM pg_language WHERE lanname = 'c'))
  AND prorettype NOT IN ('tsm_handler'::regtype, 'trigger'::regtype, 'internal'::regtype)
  AND proname !~ '^(random|gen_random_|gen_salt$|uuid|array_(sample|shuffle)$|clock_timestamp$|timeofday$|pg_\w+_size$)'
