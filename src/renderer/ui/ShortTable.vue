<script setup lang="ts">
// A table that is drawn in full; a long one is a VirtualTable. The slot takes its rows.
const props = defineProps<{
  headings: string[]
  /** The indices of the text columns, apart from the first column. All other columns hold numbers. */
  words?: number[]
  /** Tooltips for the headings, keyed by their text. */
  hints?: Record<string, string>
}>()

const holdsNumbers = (index: number): boolean => index > 0 && !props.words?.includes(index)
</script>

<template>
  <table class="table">
    <thead>
      <tr>
        <th
          v-for="(heading, index) in headings"
          :key="index"
          scope="col"
          :class="{ number: holdsNumbers(index) }"
          :title="hints?.[heading]"
        >
          {{ heading }}
        </th>
      </tr>
    </thead>
    <tbody>
      <slot />
    </tbody>
  </table>
</template>

<style scoped>
/* A heading may hold a long name, and must not widen its column of numbers. */
thead th.number {
  white-space: normal;
  vertical-align: bottom;
}
</style>
