-- A format: the milliseconds that building an index may take.
SET statement_timeout = %d;
SET lock_timeout = '2s';
SET idle_in_transaction_session_timeout = '15min';
SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('transaction_timeout', true) IS NOT NULL;
SET standard_conforming_strings = on;
-- Ends a build, and frees its locks, soon after this process is killed. A server on Windows cannot.
DO $$
BEGIN
    SET client_connection_check_interval = '1s';
EXCEPTION WHEN invalid_parameter_value THEN NULL;
END
$$
