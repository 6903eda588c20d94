import { theme } from './theme'

/** chart.js point styles. Four shapes against nine colours make 36 different markers. */
const shapes = ['circle', 'triangle', 'rect', 'rectRot'] as const

export interface ClassStyle {
  colour: string
  shape: (typeof shapes)[number]
}

export interface PointGroup extends ClassStyle {
  label: string
}

/** By place in the target's order. Of two classes the positive one is second, so it looks the same in every dataset. */
export function classStyles(classes: readonly string[]): PointGroup[] {
  const colours = theme.value.classes
  return classes.map((label, place) => ({
    label,
    colour: colours[place % colours.length],
    shape: shapes[place % shapes.length]
  }))
}

/** The styles by name. It can be asked about any cell. */
export function stylesByName(classes: readonly string[]): Map<unknown, PointGroup> {
  return new Map(classStyles(classes).map((style) => [style.label, style]))
}
