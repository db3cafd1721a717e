/** The results of a task, and their output as text, JSON, HTML, Markdown, JUnit XML and SQL scripts. */
@NullMarked
package dev.sqlverdict.report;

import org.jspecify.annotations.NullMarked;
