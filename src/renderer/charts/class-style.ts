import { type ClassStyle, classStyle } from '#presentation/charts/styles'
import { theme } from './theme'

/** A group of points that share a marker and an entry in the legend. */
export interface PointGroup extends ClassStyle {
  label: string
}

/** Returns the marker of each class in the current theme. The classes must be in the target's order. */
export function classStyles(classes: readonly string[]): PointGroup[] {
  return classes.map((label, index) => ({ label, ...classStyle(theme.value.classes, index) }))
}

/** Indexes the styles by the classes' names. The key's type is `unknown` so that any cell can be looked up. */
export function stylesByName(classes: readonly string[]): Map<unknown, PointGroup> {
  return new Map(classStyles(classes).map((style) => [style.label, style]))
}

/** The room that a class's symbol takes beside its name in a table, in pixels. */
export const CLASS_MARK_WIDTH = 20
