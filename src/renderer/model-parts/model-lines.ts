import type { Line } from '../charts/LineChart.vue'
import { theme } from '../charts/theme'

const dashes = [[], [7, 3], [2, 2], [9, 3, 2, 3]]

/** How the line of the model in this place of a comparison looks. It differs by more than colour. */
export function modelLook(place: number): Required<Pick<Line, 'colour' | 'dash'>> {
  const colours = theme.value.classes
  return { colour: colours[place % colours.length], dash: dashes[place % dashes.length] }
}
