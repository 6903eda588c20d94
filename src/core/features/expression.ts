// The arithmetic of features and formulas, as a tree. evaluate.ts computes it, and files/export prints it as SQL and
// ONNX.
import type { BinaryOperator, UnaryOperator } from './operators'
import type { LevelSource, TextSource, ValueSource } from './source-column'
import type { TextEdit, TextMeasure } from './text-operators'

/** An input is what an expression needs to know in order to read a column. */
export type ValueInput = Pick<ValueSource, 'name' | 'type' | 'gaps'>
export type LevelInput = Pick<LevelSource, 'name' | 'type' | 'gaps' | 'levels' | 'pooled'>
export type TextInput = Pick<TextSource, 'name' | 'type' | 'gaps'>
export type Input = ValueInput | LevelInput | TextInput

/** An expression gives one number for each row. NaN means that it is missing. */
export type Expression =
  | { op: 'value'; source: ValueInput }
  /** Looks up the number for the row's level. The key null stands for a missing value. */
  | { op: 'level'; source: LevelInput; values: Map<string | null, number>; otherwise: number }
  | { op: 'constant'; value: number }
  | { op: 'fillMissing'; operands: [Expression]; value: number }
  /** The operand if it is greater than `value`, and otherwise missing. */
  | { op: 'above'; operands: [Expression]; value: number }
  /** Linear interpolation between points with ascending x, constant beyond the ends. The operand is never missing. */
  | { op: 'interpolate'; operands: [Expression]; x: number[]; y: number[] }
  | { op: 'unary'; name: UnaryOperator; operands: [Expression] }
  | { op: 'binary'; name: BinaryOperator; operands: [Expression, Expression] }
  /** Any condition other than 0 is true. If the condition is missing, so is the result. */
  | { op: 'choose'; operands: [condition: Expression, ifTrue: Expression, ifFalse: Expression] }
  /** A number that describes one or two texts, such as a length. */
  | { op: 'measure'; name: TextMeasure; texts: TextExpression[] }
  /** Like "level", for a text that is computed. The text must match a key exactly. */
  | { op: 'lookUp'; texts: [TextExpression]; values: Map<string | null, number>; otherwise: number }

/** A text expression gives one text for each row. The empty text means that it is missing. */
export type TextExpression =
  | { op: 'cell'; source: LevelInput | TextInput }
  | { op: 'literal'; text: string }
  | { op: 'edit'; name: TextEdit; texts: TextExpression[]; numbers: Expression[] }
  /** If the condition is missing, so is the result. */
  | { op: 'chooseText'; condition: Expression; texts: [ifTrue: TextExpression, ifFalse: TextExpression] }

export function constant(value: number): Expression {
  return { op: 'constant', value }
}

export function unary(name: UnaryOperator, operand: Expression): Expression {
  return { op: 'unary', name, operands: [operand] }
}

export function binary(
  name: BinaryOperator,
  left: Expression | number,
  right: Expression | number
): Expression {
  const node = (side: Expression | number): Expression => (typeof side === 'number' ? constant(side) : side)
  return { op: 'binary', name, operands: [node(left), node(right)] }
}

export function literal(text: string): TextExpression {
  return { op: 'literal', text }
}

/** Lists the nodes directly under a node, whether they give numbers or texts. */
export function childrenOf(node: Expression | TextExpression): (Expression | TextExpression)[] {
  if ('operands' in node) return node.operands
  if (node.op === 'edit') return [...node.texts, ...node.numbers]
  if (node.op === 'chooseText') return [node.condition, ...node.texts]
  return 'texts' in node ? node.texts : []
}
