<script setup lang="ts">
// Shows how closely one binary SVM meets the Karush–Kuhn–Tucker (KKT) optimality conditions, and how many rows fall
// in each case.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { MachineReport } from '#contract/solver'
import { formatCount } from '#core/phrases'
import type { KktCase } from '#core/svm/svm'
import { needsTarget, type TaskName } from '#core/tasks/by-task'
import { kktCaseNames, lossOf } from '#presentation/model'
import { formatNumber } from '#presentation/numbers'
import ShortTable from '../../ui/ShortTable.vue'

const props = defineProps<{ machine: MachineReport; model: ModelSummary }>()

/** For each task, the name of the boundary that rows can violate (`edge`), and the rule that defines each case. */
const wording: Record<TaskName, { edge: string; rules: [KktCase, string][] }> = {
  classify: {
    edge: 'margin',
    rules: [
      ['clear', 'λ = 0, y f(x) ≥ 1'],
      ['on', '0 < λ < C, y f(x) = 1'],
      ['inside', 'λ = C, 0 ≤ y f(x) < 1'],
      ['wrong', 'λ = C, y f(x) < 0']
    ]
  },
  outliers: {
    edge: 'frontier',
    rules: [
      ['clear', 'λ = 0, f(x) ≤ 0'],
      ['on', '0 < λ < C, f(x) = 0'],
      ['wrong', 'λ = C, f(x) > 0']
    ]
  },
  regress: {
    edge: 'tube',
    rules: [
      ['clear', 'λ = 0, |y − f(x)| ≤ ε'],
      ['on', '0 < λ < C, |y − f(x)| = ε'],
      ['wrong', 'λ = C, |y − f(x)| > ε']
    ]
  }
}

const isSquared = computed(() => lossOf(props.model.settings) === 'squared')

function describeFeasibility(): string {
  if (props.model.settings.cost === 'hard') return 'No λ is negative, and no row enters the margin.'
  if (isSquared.value) return 'No λ is negative. The squared loss sets no upper bound.'
  return props.machine.equivalent
    ? 'Every λ lies between 0 and its cost C, and their sum is what ν requires.'
    : 'Every λ lies between 0 and its cost C.'
}

const conditions = computed(() => {
  const { stationarity, feasibility, slackness } = props.machine.certificate.residuals
  if (props.machine.solver === 'basis')
    return [
      {
        name: 'Stationarity',
        residual: stationarity,
        description:
          'The rows’ pulls balance, and add up to the model as closely as the basis allows. The other conditions hold because λ = 2Cξ.'
      }
    ]
  const { edge } = wording[props.model.fittedTarget.task]
  return [
    {
      name: 'Stationarity',
      residual: stationarity,
      description: needsTarget(props.model.fittedTarget)
        ? 'The model is built from the support vectors alone, and their pulls balance.'
        : 'The model is built from the support vectors alone.'
    },
    {
      name: 'Feasibility',
      residual: feasibility,
      description: describeFeasibility()
    },
    {
      name: 'Complementary slackness',
      residual: slackness,
      description: isSquared.value
        ? `Only rows that violate the ${edge} pull, each in proportion to its slack: λ = 2Cξ.`
        : `Only rows that touch or violate the ${edge} pull, and those that violate it pull at full strength.`
    }
  ]
})

/** The table's rows. The squared loss sets no upper bound on λ, so it has no "on" case. */
const cases = computed(() => {
  const { task } = props.model.fittedTarget
  const { rowsByCase } = props.machine.certificate
  return wording[task].rules
    .filter(([name]) => !isSquared.value || name !== 'on')
    .map(([name, rule]) => ({
      description: kktCaseNames(task)[name],
      rule: isSquared.value ? rule.replace('λ = C', 'λ > 0') : rule,
      rowCount: rowsByCase[name]
    }))
})
</script>

<template>
  <section class="stack">
    <h3>The KKT conditions, checked afresh in double precision</h3>
    <ShortTable :headings="['Condition', 'Residual']">
      <tr v-for="{ name, residual, description } in conditions" :key="name">
        <th scope="row">
          {{ name }}
          <div class="small muted">{{ description }}</div>
        </th>
        <td class="number">{{ formatNumber(residual, 2) }}</td>
      </tr>
    </ShortTable>
    <p class="small muted">
      A residual is how far the condition is from holding exactly.
      <template v-if="machine.solver === 'basis'">Its square is the duality gap.</template>
      <template v-else>The tolerance is {{ formatNumber(model.settings.tolerance) }}.</template>
    </p>
    <ShortTable aria-label="Rows by KKT case" :headings="['Training rows', 'Case', 'Count']" :words="[1]">
      <tr v-for="{ description, rule, rowCount } in cases" :key="description">
        <th scope="row">{{ description }}</th>
        <td class="muted">{{ rule }}</td>
        <td class="number">{{ formatCount(rowCount) }}</td>
      </tr>
    </ShortTable>
  </section>
</template>
