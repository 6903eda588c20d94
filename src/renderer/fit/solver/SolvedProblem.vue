<script setup lang="ts">
// The optimisation problem, written out with this fit's own numbers.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { MachineReport } from '#contract/solver'
import { counted, formatCount } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import { type FittedClasses, type FittedNumber, loggedName } from '#core/tasks/fitted-target'
import { describeEquivalent, kernelFormula, lossOf } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'

const props = defineProps<{ machine: MachineReport; model: ModelSummary; reason: string }>()

const methods: Record<MachineReport['solver'], string> = {
  dual: 'SMO on the dual',
  primal: 'Interior point on the primal',
  coordinate: 'Coordinate ascent on the dual',
  basis: 'Quasi-Newton on the basis'
}

/** An optimisation problem as lines of text. */
interface ProblemText {
  primal: string[]
  dual: string[]
  /** A note under the row count. It usually defines y. */
  rowsNote: string
  /** The symbol for the coefficient of k(xᵢ, x) in the score formula. */
  coefficient: string
}

const isSquared = computed(() => lossOf(props.model.settings) === 'squared')
const method = computed(() =>
  props.machine.solver === 'primal' && isSquared.value
    ? 'Newton’s method on the primal'
    : methods[props.machine.solver]
)
const slack = computed(() => (isSquared.value ? 'ξᵢ²' : 'ξᵢ'))
/** The factor for a row's weight, with a space after it. It is empty if the rows are not weighted. */
const rowWeight = computed(() => (props.model.settings.weightBy === null ? '' : 'wᵢ '))
/** The equivalent C or ε, if the fit used ν. */
const equivalent = computed(() => describeEquivalent([props.machine], props.model.fittedTarget))

/** The term that the squared loss subtracts from the dual objective. It replaces the upper bound on the multiplier. */
function ridgeTerm(multiplier: string, cost: string): string {
  const weightedCost = `${cost} ${rowWeight.value}`.trim()
  return `− Σ ${multiplier}² / (4 × ${weightedCost})`
}

function describeRegressionTarget(fittedTarget: FittedNumber): string {
  const name = loggedName(fittedTarget)
  if (props.model.settings.scale === 'none') return `y = ${name}`
  return `y = (${name} − ${formatNumber(fittedTarget.shift)}) / ${formatNumber(fittedTarget.scale)}`
}

function regressionProblem(fittedTarget: FittedNumber): ProblemText {
  const { settings } = props.model
  const cost = formatNumber(Number(settings.cost))
  const epsilon = formatNumber(props.machine.equivalent?.epsilon ?? settings.epsilon)
  const dualObjective = `maximise Σ βᵢ yᵢ − ${epsilon} Σ |βᵢ| − ½ ΣΣ βᵢ βⱼ k(xᵢ, xⱼ)`
  return {
    primal: [
      `minimise ½‖θ‖² + ${cost} Σ ${rowWeight.value}${slack.value}`,
      `with |yᵢ − f(xᵢ)| ≤ ${epsilon} + ξᵢ and ξᵢ ≥ 0`
    ],
    dual: isSquared.value
      ? [`${dualObjective} ${ridgeTerm('βᵢ', cost)}`, 'with Σ βᵢ = 0 and λᵢ = |βᵢ|']
      : [dualObjective, `with Σ βᵢ = 0 and λᵢ = |βᵢ| ≤ ${cost} ${rowWeight.value}`],
    coefficient: 'βᵢ',
    rowsNote: describeRegressionTarget(fittedTarget)
  }
}

function classificationProblem({ classes, weights }: FittedClasses): ProblemText {
  const cost = props.machine.equivalent?.cost ?? props.model.settings.cost
  const pair = props.machine.pair ?? []
  const classCosts = pair.map((label) => formatNumber(Number(cost) * weights[label]))
  const costsDiffer = cost !== 'hard' && classCosts[0] !== classCosts[1]
  const classNotes = pair.map((label, side) => {
    const sign = side === 0 ? '−1' : '+1'
    const classCost = costsDiffer ? ` and Cᵢ = ${classCosts[side]}` : ''
    return `y = ${sign}${classCost} for ${classes[label]}`
  })
  const shared = { rowsNote: classNotes.join('; '), coefficient: 'λᵢ yᵢ' }
  const dualObjective = 'maximise Σ λᵢ − ½ ΣΣ λᵢ λⱼ yᵢ yⱼ k(xᵢ, xⱼ)'
  if (cost === 'hard') {
    return {
      primal: ['minimise ½‖θ‖²', 'with yᵢ f(xᵢ) ≥ 1'],
      dual: [dualObjective, 'with Σ λᵢ yᵢ = 0 and λᵢ ≥ 0'],
      ...shared
    }
  }
  const rowCost = costsDiffer ? 'Cᵢ' : classCosts[0]
  const costTimesSum = costsDiffer ? 'Σ Cᵢ' : `${classCosts[0]} Σ`
  return {
    primal: [
      `minimise ½‖θ‖² + ${costTimesSum} ${rowWeight.value}${slack.value}`,
      'with yᵢ f(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0'
    ],
    dual: isSquared.value
      ? [`${dualObjective} ${ridgeTerm('λᵢ', rowCost)}`, 'with Σ λᵢ yᵢ = 0 and λᵢ ≥ 0']
      : [dualObjective, `with Σ λᵢ yᵢ = 0 and 0 ≤ λᵢ ≤ ${rowCost} ${rowWeight.value}`],
    ...shared
  }
}

/** The one-class problem is written with θ divided by ρ, so that the frontier lies at θ·φ(x) = 1. */
function oneClassProblem(): ProblemText {
  const cost = formatNumber(props.machine.equivalent?.cost ?? 1)
  return {
    primal: [`minimise ½‖θ‖² + ${cost} Σ ${rowWeight.value}ξᵢ`, 'with θ·φ(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0'],
    dual: ['maximise Σ λᵢ − ½ ΣΣ λᵢ λⱼ k(xᵢ, xⱼ)', `with 0 ≤ λᵢ ≤ ${cost} ${rowWeight.value}`],
    coefficient: '−λᵢ',
    rowsNote: `C = ${cost} is where the λ’s add up to ν times their bounds`
  }
}

/** Adds the constraint of an approximate fit: θ is a sum over the basis, which is a subset of the training rows. */
function restrictToBasis({ primal, rowsNote }: ProblemText): ProblemText {
  return {
    primal: [...primal, 'and θ = Σ βⱼ φ(zⱼ), over the basis rows zⱼ'],
    dual: ['the same with λᵢ = 2 Cᵢ ξᵢ, and φ projected on the basis'],
    coefficient: 'βⱼ',
    rowsNote
  }
}

const problem = computed(() => {
  const exact = byTask(props.model.fittedTarget, {
    classify: classificationProblem,
    regress: regressionProblem,
    outliers: oneClassProblem
  })
  return props.machine.solver === 'basis' ? restrictToBasis(exact) : exact
})
</script>

<template>
  <section class="stack">
    <h3>The problem that was solved</h3>
    <dl class="breaks">
      <dt>Primal</dt>
      <dd>
        <div v-for="line in problem.primal" :key="line">{{ line }}</div>
      </dd>
      <dt>Dual</dt>
      <dd>
        <div v-for="line in problem.dual" :key="line">{{ line }}</div>
      </dd>
      <template v-if="equivalent">
        <dt>ν</dt>
        <dd>The λ’s add up to ν times their bounds, which comes to {{ equivalent }}</dd>
      </template>
      <template v-if="rowWeight">
        <dt>Weights</dt>
        <dd>wᵢ = {{ model.settings.weightBy }} / its mean</dd>
      </template>
      <dt>Kernel</dt>
      <dd>k(x, z) = {{ kernelFormula(model.kernel) }}</dd>
      <dt>Score</dt>
      <dd>
        f(x) = Σ {{ problem.coefficient }} k({{ machine.solver === 'basis' ? 'zⱼ' : 'xᵢ' }}, x) + θ₀, with θ₀
        =
        {{ formatNumber(machine.bias) }}
      </dd>
      <dt>Rows</dt>
      <dd>
        i = 1 … {{ formatCount(machine.rows) }}, each of {{ counted(machine.columns, 'prepared column')
        }}<br />{{ problem.rowsNote }}
      </dd>
      <dt>Solver</dt>
      <dd>
        {{ method }},
        {{ counted(machine.steps, 'step') }}
        <div class="muted">Why: {{ reason }}.</div>
      </dd>
    </dl>
  </section>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 8px 16px;
}
dt {
  color: var(--muted);
}
</style>
