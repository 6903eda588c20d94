<script setup lang="ts">
// Chooses, orders and renames the columns of an export of predictions.
import { computed, ref } from 'vue'
import { among, without } from '#core/named'
import { describeBadNames, type ExportedColumn } from '#core/predict/exported-columns'
import { namedChoices, orNone } from '../ui/choice'
import ModalDialog from '../ui/ModalDialog.vue'
import SelectBox from '../ui/SelectBox.vue'

/** A longer list starts empty, since nobody would remove its columns one by one. */
const MAX_LISTED_AT_FIRST = 200

const props = defineProps<{ available: string[]; chosen: ExportedColumn[] | null }>()
const emit = defineEmits<{ choose: [chosen: ExportedColumn[] | null]; close: [] }>()

const unrenamed = (from: string): ExportedColumn => ({ name: from, from })
const everyColumn = props.available.length > MAX_LISTED_AT_FIRST ? [] : props.available.map(unrenamed)
const columns = ref((props.chosen ?? everyColumn).map((column) => ({ ...column })))

const isAvailable = (from: string): boolean => among([from], props.available).length > 0
const addChoices = computed(() => {
  const listed = columns.value.map(({ from }) => from)
  return orNone('Add a column…', namedChoices(without(props.available, listed)))
})
const fault = computed(() => describeBadNames(columns.value))

function move(index: number, to: number): void {
  columns.value.splice(to, 0, ...columns.value.splice(index, 1))
}

function finish(chosen: ExportedColumn[] | null): void {
  emit('choose', chosen)
  emit('close')
}
</script>

<template>
  <ModalDialog title="The columns to export" size="medium" dismiss="Cancel" @close="$emit('close')">
    <div class="row flex-none">
      <SelectBox
        :key="columns.length"
        label="Add a column"
        :model-value="null"
        :choices="addChoices"
        @update:model-value="$event !== null && columns.push(unrenamed($event))"
      />
      <button class="link small" @click="columns = []">Remove all</button>
      <span class="small muted push">Margin remembers your choice for this dataset.</span>
    </div>
    <ol class="stack gap-4 scrolls" aria-label="Exported columns">
      <li v-for="(column, index) in columns" :key="column.from" class="gap-6">
        <span class="breaks" :class="{ warn: !isAvailable(column.from) }">
          {{ column.from }}{{ isAvailable(column.from) ? '' : ' (not among these rows’ columns)' }}
        </span>
        <input v-model="column.name" class="input" maxlength="1000" :aria-label="`Name for ${column.from}`" />
        <button
          class="button small"
          :disabled="index === 0"
          :aria-label="`Move ${column.from} up`"
          @click="move(index, index - 1)"
        >
          ↑
        </button>
        <button
          class="button small"
          :disabled="index === columns.length - 1"
          :aria-label="`Move ${column.from} down`"
          @click="move(index, index + 1)"
        >
          ↓
        </button>
        <button class="button small" :aria-label="`Remove ${column.from}`" @click="columns.splice(index, 1)">
          ×
        </button>
      </li>
    </ol>
    <p class="small muted flex-none" role="status">{{ fault }}</p>
    <template #actions>
      <button class="button" @click="finish(null)">Export every column</button>
      <button class="button primary" :disabled="fault !== null" @click="finish(columns)">
        Use these columns
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
ol {
  height: 340px;
  margin: 0;
  padding: 3px;
}
li {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) auto auto auto;
  align-items: center;
}
</style>
