// --formula 'NAME=EXPRESSION'. A name that holds “=” goes in brackets, as it does within a formula.
import { usage } from '#core/errors'
import { bracketed } from '#core/formulas/tokens'
import type { Formula } from '#core/table/table'

export function readFormula(text: string): Formula {
  const [, inBrackets, plain, expression] =
    /^\s*(?:\[((?:[^\]]|\]\])*)\]\s*|([^=[][^=]*))=(.*)$/s.exec(text) ?? []
  if (expression === undefined)
    throw usage(
      `--formula takes a name and an expression, as in “burden=[debt] / [net income]”, not “${text}”.`
    )
  return { name: inBrackets?.replaceAll(']]', ']') ?? plain.trim(), text: expression }
}

export function formulaFlags(formulas: Formula[] = []): string[] {
  return formulas.flatMap(({ name, text }) => [
    '--formula',
    `${/=|^[-[\s]|\s$/.test(name) ? bracketed(name) : name}=${text}`
  ])
}
