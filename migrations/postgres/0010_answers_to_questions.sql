ALTER TABLE "labels" ADD COLUMN "answers" text;--> statement-breakpoint
ALTER TABLE "labels" ADD COLUMN "both_bad" boolean;