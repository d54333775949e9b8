// The editor's fields and lists.
import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { createContext, type ReactNode, useContext, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../../../ui/button.tsx";
import type { Problems } from "./problems.ts";

export const ShownProblems = createContext<Problems>({});

export function Problem({ path, id }: { path: string; id?: string }): ReactNode {
  const problem = useContext(ShownProblems)[path];
  return (
    problem && (
      <p id={id} data-problem tabIndex={-1} className="text-danger text-xs outline-none">
        {problem}
      </p>
    )
  );
}

interface WordsProps {
  label: string;
  /** Where the field is in the rubric. */
  path: string;
  value: string;
  onChange(value: string): void;
  maxLength?: number;
  placeholder?: string;
  hint?: string;
  /** The label is left to screen readers, where the field's place says what it is. */
  bare?: boolean;
  /** It may hold several lines. */
  prose?: boolean;
}

export function Words({ label, path, hint, bare, prose, onChange, ...rest }: WordsProps): ReactNode {
  const id = useId();
  const isWrong = path in useContext(ShownProblems);
  const Control = prose ? "textarea" : "input";
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <label htmlFor={id} className={bare ? "sr-only" : "font-medium"}>
        {label}
      </label>
      <Control
        id={id}
        dir="auto"
        autoComplete="off"
        maxLength={20_000}
        aria-invalid={isWrong}
        aria-describedby={isWrong ? `${id}-problem` : undefined}
        className={`control aria-invalid:border-danger ${prose ? "field-sizing-content max-h-72 resize-none" : ""}`}
        onChange={({ target }) => onChange(target.value)}
        {...rest}
      />
      <Problem path={path} id={`${id}-problem`} />
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

/** `removed` names the item that a change has taken out. */
export type Change<Value> = (value: Value, removed?: string) => void;

interface ListProps<Item> {
  /** What one item is called, such as "criterion". */
  noun: string;
  items: Item[];
  fewest?: number;
  most: number;
  make(): Item;
  onChange: Change<Item[]>;
  /** `tools` are the buttons that move and remove the item. */
  children(item: Item, place: number, change: Change<Partial<Item>>, tools: ReactNode): ReactNode;
}

/** Items that can be added, removed and put in another order. */
export function List<Item extends { id: string }>(props: ListProps<Item>): ReactNode {
  const { noun, items, fewest = 0, most, make, onChange, children } = props;
  const [list, adder] = [useRef<HTMLOListElement>(null), useRef<HTMLButtonElement>(null)];
  const add = (): void => {
    flushSync(() => onChange([...items, make()]));
    list.current?.lastElementChild?.querySelector<HTMLElement>("input, textarea")?.focus();
  };
  const move = (item: Item, from: number, to: number, button: HTMLElement): void => {
    if (!items[to]) return;
    flushSync(() => onChange(items.toSpliced(from, 1).toSpliced(to, 0, item)));
    // An element that is moved loses the focus.
    button.focus();
  };
  const remove = (place: number): void => {
    flushSync(() => onChange(items.toSpliced(place, 1), noun));
    adder.current?.focus({ preventScroll: true });
  };

  return (
    <div className="flex flex-col items-start gap-2">
      <ol ref={list} className="flex w-full flex-col gap-2 empty:hidden">
        {items.map((item, place) => {
          const mover = (icon: typeof ArrowUp, way: string, to: number): ReactNode => (
            <IconButton
              icon={icon}
              label={`Move this ${noun} ${way}`}
              aria-disabled={!items[to]}
              className="aria-disabled:opacity-30"
              onClick={({ currentTarget }) => move(item, place, to, currentTarget)}
            />
          );
          const tools = (
            <div className="flex h-8 shrink-0 items-center">
              {mover(ArrowUp, "up", place - 1)}
              {mover(ArrowDown, "down", place + 1)}
              <IconButton
                icon={X}
                label={`Remove this ${noun}`}
                disabled={items.length <= fewest}
                onClick={() => remove(place)}
              />
            </div>
          );
          const change: Change<Partial<Item>> = (changed, removed) =>
            onChange(items.with(place, { ...item, ...changed }), removed);
          return <li key={item.id}>{children(item, place, change, tools)}</li>;
        })}
      </ol>
      <Button ref={adder} size="small" disabled={items.length >= most} onClick={add}>
        <Plus size={12} aria-hidden /> Add {/^[aeiou]/.test(noun) ? "an" : "a"} {noun}
      </Button>
    </div>
  );
}
