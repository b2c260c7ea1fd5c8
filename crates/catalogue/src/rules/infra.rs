//! Changes to clouds, clusters and volumes.

use bearing_model::{Rule, Verdict};

pub static APPLY: Rule = Rule {
    id: "infra.apply",
    verdict: Verdict::Ask,
    harm: "change live infrastructure",
    safer: "Show the plan or the diff, and let the owner apply it",
    stops: "terraform apply -auto-approve\nkubectl apply -f app.yaml",
    passes: "terraform plan\nkubectl apply -f app.yaml --dry-run=client",
};

pub static DESTROY: Rule = Rule {
    id: "infra.destroy",
    verdict: Verdict::Ask,
    harm: "tear down infrastructure",
    safer: "Show the plan, and let the owner run it",
    stops: "terraform destroy\npulumi destroy --yes",
    passes: "terraform plan -destroy\npulumi preview",
};

pub static DELETE: Rule = Rule {
    id: "infra.delete",
    verdict: Verdict::Ask,
    harm: "delete a cloud or cluster resource",
    safer: "List what would go, and let the owner delete it",
    stops: "kubectl delete namespace shop\naws s3 rm s3://uploads --recursive",
    passes: "kubectl get pods\naws s3 rm s3://uploads --recursive --dryrun",
};

pub static STATE: Rule = Rule {
    id: "infra.state",
    verdict: Verdict::Ask,
    harm: "rewrite the record of what is deployed",
    safer: "Show the owner the change that the state needs",
    stops: "terraform state rm aws_db_instance.shop\nterraform force-unlock 7",
    passes: "terraform state list",
};

pub static VOLUME: Rule = Rule {
    id: "infra.volume",
    verdict: Verdict::Ask,
    harm: "delete volumes and the data in them",
    safer: "Keep the volumes, as `docker compose down` does",
    stops: "docker compose down -v\ndocker volume rm shop_data",
    passes: "docker compose down\ndocker system prune -f",
};

pub static HTTP_DELETE: Rule = Rule {
    id: "infra.http-delete",
    verdict: Verdict::Ask,
    harm: "ask another machine to delete something",
    safer: "Read the resource first, and let the owner delete it",
    stops: "curl -X DELETE https://api.example.test/v1/projects/shop",
    passes: "curl -X DELETE http://localhost:3000/items/1\ncurl https://api.example.test/v1/projects",
};
