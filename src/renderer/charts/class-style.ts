import { compareNames } from '#core/table/compare-names'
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

/** A style for each name, by its alphabetical place, so that a class looks the same in any order and any view. */
export function classStyles(classes: readonly string[]): PointGroup[] {
  const places = new Map(classes.toSorted(compareNames).map((name, place) => [name, place]))
  const colours = theme.value.classes
  return classes.map((name) => {
    const place = places.get(name) ?? 0
    return { label: name, colour: colours[place % colours.length], shape: shapes[place % shapes.length] }
  })
}

/** The styles by name. It can be asked about any cell. */
export function stylesByName(classes: readonly string[]): Map<unknown, ClassStyle> {
  return new Map(classStyles(classes).map((style) => [style.label, style]))
}
