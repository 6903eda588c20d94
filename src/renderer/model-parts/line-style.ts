import { type LineStyle, lineStyle } from '#presentation/charts/styles'
import { theme } from '../charts/theme'

/** Returns the style, in the current theme, of the line with this index among several. */
export function themedLineStyle(index: number): LineStyle {
  return lineStyle(theme.value.classes, index)
}
