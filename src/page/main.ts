// The page that scores rows. It reads its model from the element that files/export/page.ts wrote.
import { z } from 'zod'
import { quoted } from '#core/phrases'
import { needsTarget } from '#core/tasks/by-task'
import { metricInWords } from '#core/tasks/metrics'
import { fromStored, type ModelDocument } from '#files/model-file/document'
import { newest } from '#files/model-file/versions'
import { describeContext } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { element } from './elements'
import { fileSection } from './score-file'
import { typedRowSection } from './score-typed-row'

// The page's security policy forbids the code that Zod would otherwise generate.
z.config({ jitless: true })

function describeScore({ scores }: ModelDocument): string {
  const evaluation = scores?.holdout ?? scores?.crossValidation
  if (!evaluation) return ''
  const { goal } = evaluation
  const figure = formatMetric(goal, evaluation[goal])
  return `On rows that it had not seen, its ${metricInWords(goal)} was ${figure} (${describeContext(evaluation)}).`
}

const modelFile = JSON.parse(document.getElementById('model')?.textContent ?? '')
const modelDocument = fromStored(newest.document.parse(modelFile))
const { model } = modelDocument
const { fittedTarget } = model

document.title = needsTarget(fittedTarget) ? `Predict ${quoted(fittedTarget.name)}` : 'Find unusual rows'
const about = `This model learnt from ${quoted(model.data.name)}. ${describeScore(modelDocument)}`
document
  .querySelector('main')
  ?.replaceChildren(
    element('h1', {}, document.title),
    element('p', { className: 'muted' }, `${about} Your rows stay on this computer.`),
    typedRowSection(model),
    fileSection(model)
  )
