<script setup lang="ts">
// Edits one column's transforms. A feature can have several at once. The target is either used as it is or
// log-transformed.
import { computed } from 'vue'
import type { FitColumn } from '#contract/fit'
import {
  DEFAULT_KNOTS,
  isForText,
  MAX_KNOTS,
  suits,
  type Transform,
  type TransformKind,
  transformKinds,
  usualTransforms
} from '#core/features/transform'
import { transformChoices } from '#presentation/transforms'
import NumberBox from '../ui/NumberBox.vue'
import LevelMerger from './LevelMerger.vue'
import LevelOrder from './LevelOrder.vue'

const props = defineProps<{ column: FitColumn; isTarget: boolean; transforms: Transform[] }>()
const emit = defineEmits<{ change: [transforms: Transform[]] }>()

const MIN_KNOTS = 2
const TARGET_LOG_HINT =
  'For a long tail, or a value that cannot be negative. Errors then count in proportion, and predictions still come in the target’s own units.'

function isOffered(kind: TransformKind): boolean {
  return props.isTarget ? kind === 'value' || kind === 'log' : suits({ kind }, props.column.type)
}

/** The checkboxes. `applied` is the column's transform of that kind, if it has one. */
const options = computed(() =>
  transformKinds.filter(isOffered).map((kind) => {
    const { label, hint } = transformChoices[kind]
    return {
      kind,
      label,
      hint: props.isTarget && kind === 'log' ? TARGET_LOG_HINT : hint,
      applied: props.transforms.find((transform) => transform.kind === kind)
    }
  })
)

/**
 * The feature's default transform, if that is its only transform apart from the missing-value indicator (`gaps`). It
 * cannot be unticked, because the model would then not use the column's values at all.
 */
const lockedDefault = computed(() => {
  const valueTransforms = props.transforms.filter(({ kind }) => kind !== 'gaps')
  if (props.isTarget || valueTransforms.length !== 1) return null
  return valueTransforms[0].kind === usualTransforms[props.column.type] ? valueTransforms[0] : null
})

function createTransform(kind: TransformKind): Transform {
  const column = props.column.name
  if (kind === 'ramps') return { column, kind, knots: DEFAULT_KNOTS }
  if (kind === 'merge') return { column, kind, groups: [] }
  if (kind === 'order') return { column, kind, levels: [] }
  return { column, kind }
}

function transformsWithout(kind: TransformKind): Transform[] {
  return props.transforms.filter((transform) => transform.kind !== kind)
}

function replace(transform: Transform): void {
  emit('change', [...transformsWithout(transform.kind), transform])
}

/** The transforms that stay when one of this kind is ticked. */
function transformsKeptBeside(kind: TransformKind): Transform[] {
  if (props.isTarget) return []
  // The first transform that is ticked replaces the default one, which can be ticked again. The exceptions are the
  // missing-value indicator and the parts of a date, which are added to the default.
  const joinsDefault = kind === 'gaps' || props.column.type === 'date'
  const others =
    lockedDefault.value && !joinsDefault ? transformsWithout(lockedDefault.value.kind) : props.transforms
  // A column is treated as free text, as a category or as a number. Drop the transforms that treat it differently
  // from the new one.
  return others.filter(
    (other) =>
      isForText(other.kind) === isForText(kind) && suits(other, 'category') === suits({ kind }, 'category')
  )
}

function setTicked(kind: TransformKind, isTicked: boolean): void {
  if (isTicked) emit('change', [...transformsKeptBeside(kind), createTransform(kind)])
  else emit('change', transformsWithout(kind))
}

function checkKnots(knots: number): string | null {
  const isValid = Number.isInteger(knots) && knots >= MIN_KNOTS && knots <= MAX_KNOTS
  return isValid ? null : `Give a whole number from ${MIN_KNOTS} to ${MAX_KNOTS}.`
}
</script>

<template>
  <div v-for="{ kind, label, hint, applied } in options" :key="kind" class="stack gap-4 flex-none">
    <label class="check choice">
      <input
        :type="isTarget ? 'radio' : 'checkbox'"
        name="transform"
        :checked="!!applied"
        :disabled="applied === lockedDefault"
        :aria-label="label"
        :aria-description="hint"
        @change="setTicked(kind, !applied)"
      />
      <span class="stack gap-0">{{ label }}<span class="small muted">{{ hint }}</span></span>
    </label>
    <label v-if="applied?.kind === 'ramps'" class="row small more">
      <NumberBox
        label="Knots"
        :model-value="applied.knots"
        :check="checkKnots"
        @update:model-value="replace({ ...applied, knots: $event ?? DEFAULT_KNOTS })"
      />
      knots
    </label>
    <div v-else-if="applied?.kind === 'merge'" class="stack gap-6 more">
      <LevelMerger
        :column="column.name"
        :model-value="applied.groups"
        @update:model-value="replace({ ...applied, groups: $event })"
      />
    </div>
    <div v-else-if="applied?.kind === 'order'" class="stack gap-6 more">
      <LevelOrder
        :column="column.name"
        :model-value="applied.levels"
        @update:model-value="replace({ ...applied, levels: $event })"
      />
    </div>
  </div>
</template>

<style scoped>
.choice {
  align-items: flex-start;
}
.choice input {
  margin-top: 3px;
}
.more {
  margin-left: 20px;
}
</style>
