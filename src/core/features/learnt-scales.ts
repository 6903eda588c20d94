import { binary, type Expression } from './expression'
import type { Encoding } from './feature-kind'

/** 1 where a one-hot expression picks this place, and else 0. */
function indicator(expression: Expression, place: number): Expression {
  if (expression.op !== 'level') return binary('equal', expression, place)
  const values = new Map(
    [...expression.values].flatMap(([level, own]) => (own === place ? [[level, 1] as const] : []))
  )
  return { ...expression, values, otherwise: 0 }
}

/** A feature's encodings with each prepared column multiplied by its scale. Levels are then 0/1 no more, so each becomes a number of its own. */
export function withScales(encodings: Encoding[], scales: number[]): Encoding[] {
  return encodings
    .flatMap((encoding) =>
      encoding.oneHot
        ? encoding.names.map((name, place) => ({
            ...encoding,
            names: [name],
            expression: indicator(encoding.expression, place),
            oneHot: false
          }))
        : [encoding]
    )
    .map((encoding, column) => ({ ...encoding, scale: encoding.scale / scales[column] }))
}
