// Drafts, choices and page numbers that live in the address, so that Back, a reload and a shared link keep them.
// Secrets and long texts do not belong here: an address is kept in the browser's history and in proxies' logs.
import { defaultParseSearch, useRouter } from "@tanstack/react-router";
import { useEffect, useEffectEvent, useRef, useState } from "react";

/** Checks a value from the address. It returns undefined for a damaged or outdated one, and the default is used. */
export type Parser<T> = (raw: unknown) => T | undefined;

export const text: Parser<string> = (raw) =>
  typeof raw === "string" || typeof raw === "number" ? String(raw) : undefined;
/** The text of a number field, which may be empty. */
export const numeral: Parser<string> = (raw) => (Number.isFinite(Number(text(raw))) ? text(raw) : undefined);
export const flag: Parser<boolean> = (raw) => (typeof raw === "boolean" ? raw : undefined);
export const rowId: Parser<number> = (raw) =>
  typeof raw === "number" && Number.isInteger(raw) && raw >= 0 && raw < 2 ** 31 ? raw : undefined;

export function oneOf<const T>(values: readonly T[]): Parser<T> {
  return (raw) => values.find((value) => String(value) === text(raw));
}

export function keyOf<T extends string>(table: Record<T, unknown>): Parser<T> {
  return oneOf(Object.keys(table) as T[]);
}

export function listOf<T>(parse: Parser<T>): Parser<T[]> {
  return (raw) => (Array.isArray(raw) ? raw.flatMap((each) => parse(each) ?? []) : undefined);
}

/** Safari throws after 100 changes of address in 10 s, which a held arrow key would reach. */
const WRITE_GAP_MS = 120;
/** The first ten quick changes are written at once, so that a reload straight after a few of them loses none. */
const BURST_MS = 10 * WRITE_GAP_MS;

/**
 * Like `useState`, with the value also kept in the query parameter `name` unless it is the default.
 * A change replaces the current history entry, so that typing adds none. With "push", Back undoes each change.
 */
export function useAddress<T>(
  name: string,
  fallback: T,
  parse: Parser<T>,
  mode?: "push",
): [T, (change: T | ((now: T) => T)) => void] {
  const { history, navigate } = useRouter();
  const read = (): T | undefined =>
    parse((defaultParseSearch(history.location.search) as Record<string, unknown>)[name]);
  const [value, setValue] = useState(read);
  const own = useRef({ value, path: history.location.pathname, spentUntil: 0, timer: 0 }).current;
  const isOnPage = (): boolean => history.location.pathname === own.path;

  // Follows Back, Forward and links within the page. A replacement is a field's own write, which may lag its value.
  const follow = useEffectEvent((action: string) => {
    if (action === "REPLACE") return;
    clearTimeout(own.timer);
    if (!isOnPage()) return;
    own.value = read();
    setValue(own.value);
  });
  useEffect(() => history.subscribe(({ action }) => follow(action.type)), [history]);

  const write = (): void => {
    if (!isOnPage()) return;
    own.spentUntil = Math.max(own.spentUntil, Date.now()) + WRITE_GAP_MS;
    const written = JSON.stringify(own.value) === JSON.stringify(fallback) ? undefined : own.value;
    const search = { ...defaultParseSearch(history.location.search), [name]: written };
    void navigate({ to: ".", search, hash: true, replace: mode !== "push", resetScroll: false });
  };
  const change = (next: T | ((now: T) => T)): void => {
    own.value = next instanceof Function ? next(own.value ?? fallback) : next;
    setValue(own.value);
    clearTimeout(own.timer);
    if (mode === "push" || own.spentUntil - Date.now() < BURST_MS) write();
    else own.timer = window.setTimeout(write, WRITE_GAP_MS);
  };
  return [value ?? fallback, change];
}

/** `useAddress` as the props of an input or a select. */
export function useAddressField<T extends string>(
  name: string,
  fallback: NoInfer<T>,
  parse: Parser<T>,
): { value: T; onChange(event: { target: { value: string } }): void } {
  const [value, change] = useAddress(name, fallback, parse);
  return { value, onChange: ({ target }) => change(target.value as T) };
}

/** `useAddress` as the props of a checkbox. */
export function useAddressCheckbox(
  name: string,
  fallback = false,
): { checked: boolean; onChange(event: { target: { checked: boolean } }): void } {
  const [checked, change] = useAddress(name, fallback, flag);
  return { checked, onChange: ({ target }) => change(target.checked) };
}
