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

interface Problem {
  primal: string[]
  dual: string[]
  labels: string
  /** What multiplies a row's kernel value in the score. */
  coefficient: string
}

const isSquared = computed(() => lossOf(props.model.settings) === 'squared')
const method = computed(() =>
  props.machine.solver === 'primal' && isSquared.value
    ? 'Newton’s method on the primal'
    : methods[props.machine.solver]
)
const slack = computed(() => (isSquared.value ? 'ξᵢ²' : 'ξᵢ'))
const weight = computed(() => (props.model.settings.weightBy === null ? '' : 'wᵢ '))
const equivalent = computed(() => describeEquivalent([props.machine], props.model.fittedTarget))

/** What the squared loss takes from the dual objective, in place of an upper bound on the multiplier. */
function ridgeTerm(multiplier: string, cost: string): string {
  return `− Σ ${multiplier}² / (4 × ${`${cost} ${weight.value}`.trim()})`
}

function regression(fittedTarget: FittedNumber): Problem {
  const { settings } = props.model
  const c = formatNumber(Number(settings.cost))
  const epsilon = formatNumber(props.machine.equivalent?.epsilon ?? settings.epsilon)
  const objective = `maximise Σ βᵢ yᵢ − ${epsilon} Σ |βᵢ| − ½ ΣΣ βᵢ βⱼ k(xᵢ, xⱼ)`
  return {
    primal: [
      `minimise ½‖θ‖² + ${c} Σ ${weight.value}${slack.value}`,
      `with |yᵢ − f(xᵢ)| ≤ ${epsilon} + ξᵢ and ξᵢ ≥ 0`
    ],
    dual: isSquared.value
      ? [`${objective} ${ridgeTerm('βᵢ', c)}`, 'with Σ βᵢ = 0 and λᵢ = |βᵢ|']
      : [objective, `with Σ βᵢ = 0 and λᵢ = |βᵢ| ≤ ${c} ${weight.value}`],
    coefficient: 'βᵢ',
    labels:
      settings.scale !== 'none'
        ? `y = (${loggedName(fittedTarget)} − ${formatNumber(fittedTarget.shift)}) / ${formatNumber(fittedTarget.scale)}`
        : `y = ${loggedName(fittedTarget)}`
  }
}

function classification(fittedTarget: FittedClasses): Problem {
  const cost = props.machine.equivalent?.cost ?? props.model.settings.cost
  const pair = props.machine.pair ?? []
  const bounds = pair.map((label) => formatNumber(Number(cost) * fittedTarget.weights[label]))
  const uneven = cost !== 'hard' && bounds[0] !== bounds[1]
  const labels = pair
    .map(
      (label, side) =>
        `y = ${side ? '+1' : '−1'}${uneven ? ` and Cᵢ = ${bounds[side]}` : ''} for ${fittedTarget.classes[label]}`
    )
    .join('; ')
  const rowCost = uneven ? 'Cᵢ' : bounds[0]
  const shared = { labels, coefficient: 'λᵢ yᵢ' }
  const objective = 'maximise Σ λᵢ − ½ ΣΣ λᵢ λⱼ yᵢ yⱼ k(xᵢ, xⱼ)'
  if (cost === 'hard')
    return {
      primal: ['minimise ½‖θ‖²', 'with yᵢ f(xᵢ) ≥ 1'],
      dual: [objective, 'with Σ λᵢ yᵢ = 0 and λᵢ ≥ 0'],
      ...shared
    }
  return {
    primal: [
      `minimise ½‖θ‖² + ${uneven ? 'Σ Cᵢ' : `${bounds[0]} Σ`} ${weight.value}${slack.value}`,
      'with yᵢ f(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0'
    ],
    dual: isSquared.value
      ? [`${objective} ${ridgeTerm('λᵢ', rowCost)}`, 'with Σ λᵢ yᵢ = 0 and λᵢ ≥ 0']
      : [objective, `with Σ λᵢ yᵢ = 0 and 0 ≤ λᵢ ≤ ${rowCost} ${weight.value}`],
    ...shared
  }
}

/** With θ divided by ρ, so that the frontier lies at θ·φ(x) = 1. */
function oneClass(): Problem {
  const cost = formatNumber(props.machine.equivalent?.cost ?? 1)
  return {
    primal: [`minimise ½‖θ‖² + ${cost} Σ ${weight.value}ξᵢ`, 'with θ·φ(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0'],
    dual: ['maximise Σ λᵢ − ½ ΣΣ λᵢ λⱼ k(xᵢ, xⱼ)', `with 0 ≤ λᵢ ≤ ${cost} ${weight.value}`],
    coefficient: '−λᵢ',
    labels: `C = ${cost} is where the λ’s add up to ν times their bounds`
  }
}

/** The same problem, for a θ that is a sum over the basis. */
function onBasis({ primal, labels }: Problem): Problem {
  return {
    primal: [...primal, `and θ = Σ βⱼ φ(zⱼ), over the basis rows zⱼ`],
    dual: ['the same with λᵢ = 2 Cᵢ ξᵢ, and φ projected on the basis'],
    coefficient: 'βⱼ',
    labels
  }
}

const lines = computed(() => {
  const exact = byTask(props.model.fittedTarget, {
    classify: classification,
    regress: regression,
    outliers: oneClass
  })
  return props.machine.solver === 'basis' ? onBasis(exact) : exact
})
</script>

<template>
  <section class="stack">
    <h3>The problem that was solved</h3>
    <dl class="breaks">
      <dt>Primal</dt>
      <dd>
        <div v-for="line in lines.primal" :key="line">{{ line }}</div>
      </dd>
      <dt>Dual</dt>
      <dd>
        <div v-for="line in lines.dual" :key="line">{{ line }}</div>
      </dd>
      <template v-if="equivalent">
        <dt>ν</dt>
        <dd>The λ’s add up to ν times their bounds, which comes to {{ equivalent }}</dd>
      </template>
      <template v-if="weight">
        <dt>Weights</dt>
        <dd>wᵢ = {{ model.settings.weightBy }} / its mean</dd>
      </template>
      <dt>Kernel</dt>
      <dd>k(x, z) = {{ kernelFormula(model.kernel) }}</dd>
      <dt>Score</dt>
      <dd>
        f(x) = Σ {{ lines.coefficient }} k({{ machine.solver === 'basis' ? 'zⱼ' : 'xᵢ' }}, x) + θ₀, with θ₀ =
        {{ formatNumber(machine.bias) }}
      </dd>
      <dt>Rows</dt>
      <dd>
        i = 1 … {{ formatCount(machine.rows) }}, each of {{ counted(machine.columns, 'prepared column')
        }}<br />{{ lines.labels }}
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
