import { compareNames } from '#core/table/compare-names'
import { theme } from './theme'

/** chart.js point styles. Four shapes against nine colours make 36 different markers. */
const shapes = ['circle', 'triangle', 'rect', 'rectRot'] as const

export interface ClassStyle {
  colour: string
  shape: (typeof shapes)[number]
}

/** A style for each name, by its alphabetical place, so that a class looks the same in any order and any view. */
export function classStyles(classes: readonly string[]): ClassStyle[] {
  const places = new Map(classes.toSorted(compareNames).map((name, place) => [name, place]))
  const colours = theme.value.classes
  return classes.map((name) => {
    const place = places.get(name) ?? 0
    return { colour: colours[place % colours.length], shape: shapes[place % shapes.length] }
  })
}
