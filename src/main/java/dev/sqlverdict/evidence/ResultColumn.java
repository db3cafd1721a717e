package dev.sqlverdict.evidence;

import dev.sqlverdict.catalog.DataType;

/** A result column, with the engine's name for its type, without modifiers. */
public record ResultColumn(String name, String type, DataType.Family family) {}
