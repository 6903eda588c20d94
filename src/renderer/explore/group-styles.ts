import { mix } from '#presentation/colours'
import type { Groups } from '#presentation/explore'
import { classStyles, type PointGroup } from '../charts/class-style'
import { theme } from '../charts/theme'

const QUARTER_SHAPES = ['circle', 'rect', 'rectRot', 'triangle'] as const

/**
 * Returns each group's colour and shape. Classes use the app's class styles. A numeric target's ranges go
 * from a cold colour to a warm one.
 */
export function groupStyles({ names, ordered }: Groups): PointGroup[] {
  if (!ordered) return classStyles(names)
  const { classes, surface } = theme.value
  const colours = [classes[0], mix(classes[0], surface, 0.45), mix(classes[1], surface, 0.4), classes[1]]
  return names.map((label, index) => {
    // With fewer than four ranges, the styles are spread so that both ends of the scale are used.
    const quarter = Math.round((3 * index) / Math.max(1, names.length - 1))
    return { label, colour: colours[quarter], shape: QUARTER_SHAPES[quarter] }
  })
}
